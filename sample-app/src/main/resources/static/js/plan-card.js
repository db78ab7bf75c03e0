// Shows how a search ran.

import {$, badge, say, showFacts} from './dom.js';
import {count, duration, label, number} from './format.js';

const SCANS = {INDEX: 'Index', PATCHED: 'Patched index', FULL: 'Full scan'};

let latest = null;
let otherWay = null;

/** Shows a plan. If it is of the same search as the last, it keeps a run that took another way, for comparison. */
export function showPlan(plan, isUpdate, roundTripMillis) {
  if (!isUpdate || !latest) otherWay = null;
  else if (latest.scanType !== plan.scanType) otherWay = latest;
  latest = plan;

  badge($('scan'), plan.scanType, SCANS[plan.scanType]);
  say($('time'), duration(plan.durationMillis));
  say($('round-trip'), roundTripMillis ? `in the table, ${duration(roundTripMillis)} over HTTP` : 'in the table');
  showFacts($('plan'), {
    'Predicates': plan.predicates.join(', ') || 'None',
    'Index': plan.selectedIndex ?? 'None',
    'Reason': label(plan.reasonCode),
    'Scheduler': plan.schedulerDecision === 'NONE' ? 'Not asked' : label(plan.schedulerDecision),
    'Rows scanned': number(plan.rowsScanned),
    'Earlier': otherWay && `${SCANS[otherWay.scanType]}, ${duration(otherWay.durationMillis)}`,
  });
}

document.addEventListener('interrupted', () => latest = otherWay = null);

/** Explains how a scan can read more rows than there are. */
export function showDeleted({deletedRows}) {
  const note = `A scan also counts ${count(deletedRows, 'deleted row')}, until the table is compacted.`;
  say($('deleted'), deletedRows > 0 ? note : '');
}
