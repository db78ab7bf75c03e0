// Shows how a search ran.

import {$, badge, say, showFacts} from './dom.js';
import {duration, label, number} from './format.js';

const SCANS = {INDEX: 'Index', PATCHED: 'Patched index', FULL: 'Full scan'};

let latest = null;
let otherWay = null;

/** Shows a plan. If it is of the same search as the last, it keeps a run that took another way, for comparison. */
export function showPlan(plan, isUpdate) {
  if (!isUpdate) otherWay = null;
  else if (latest.scanType !== plan.scanType) otherWay = latest;
  latest = plan;

  badge($('scan'), plan.scanType, SCANS[plan.scanType]);
  say($('time'), duration(plan.durationMillis));
  showFacts($('plan'), {
    'Predicates': plan.predicates.join(', ') || 'None',
    'Index': plan.selectedIndex ?? 'None',
    'Reason': label(plan.reasonCode),
    'Scheduler': plan.schedulerDecision === 'NONE' ? 'Not asked' : label(plan.schedulerDecision),
    'Rows scanned': number(plan.rowsScanned),
    'Earlier': otherWay && `${SCANS[otherWay.scanType]}, ${duration(otherWay.durationMillis)}`,
  });
}
