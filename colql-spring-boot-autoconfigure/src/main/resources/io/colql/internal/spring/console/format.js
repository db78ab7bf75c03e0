// Turns the endpoint's figures and constants into words.

const count = value => value.toLocaleString('en-US');
const rounded = value => value.toLocaleString('en-US', {maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0});
const plural = (value, one, many = one + 's') => `${count(value)} ${value === 1 ? one : many}`;
const sum = values => values.reduce((total, value) => total + value, 0);
const words = constant => constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');
const clock = time => new Date(time).toLocaleTimeString('en-GB');

function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${rounded(value / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

function duration(millis) {
  if (millis < 1) return `${Math.round(millis * 1000)} µs`;
  if (millis < 1000) return `${rounded(millis)} ms`;
  return millis < 120_000 ? `${rounded(millis / 1000)} s` : `${rounded(millis / 60_000)} min`;
}

function percent(part, whole) {
  const share = whole === 0 ? 0 : 100 * part / whole;
  if (share > 0 && share < 1) return '<1%';
  return share > 99 && share < 100 ? '>99%' : `${Math.round(share)}%`;
}

const STATES = ['FRESH', 'DIRTY', 'QUEUED', 'REBUILDING', 'FAILED'];
const SCANS = {INDEX: 'Index', PATCHED: 'Patched index', FULL: 'Full scan'};

// A constant that is missing here is shown in its own words.
const DECISIONS = {
  SCHEDULED: 'Sent to the executor',
  SYNC_SMALL_TABLE: 'Rebuilt inline: small table',
  SYNC_EQUALITY: 'Rebuilt inline: equality index',
  SYNC_MODE: 'Rebuilt inline: sync mode',
  FEW_CHANGES: 'Patched: few changes',
  IN_FLIGHT: 'Already under way',
  BACKING_OFF: 'Backing off after a failure',
  MEMORY_BUDGET: 'Over the memory budget',
};
