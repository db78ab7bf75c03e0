// How a table is read: by which scan types, and how often.

const SCANS = {INDEX: 'Index', PATCHED: 'Patched index', FULL: 'Full scan'};
const READ_SAMPLES = 60;

/** Returns the samples with one more: the reads a second, by scan type, between two counts. A restart lowers the counts. */
function withSample(samples, before, after, millis) {
  const rate = type => Math.max(0, (after[type] ?? 0) - (before[type] ?? 0)) * SECOND / Math.max(1, millis);
  return [...samples, Object.fromEntries(Object.keys(SCANS).map(type => [type, rate(type)]))].slice(-READ_SAMPLES);
}

function readsPanel({scans, fallbacks = {}}, samples) {
  const total = sum(Object.values(scans));
  const peak = Math.max(0, ...samples.map(sample => sum(Object.values(sample))));
  const column = sample => el('div', Object.keys(SCANS).filter(type => sample[type] > 0)
      .map(type => el('i', {'data-tone': type, style: `flex-grow: ${sample[type] / peak}`})));
  const padded = [...Array(READ_SAMPLES - samples.length).fill({}), ...samples];
  const reasons = Object.entries(fallbacks).filter(([, times]) => times > 0);
  return panel('reads', 'Reads', peak > 0 ? `peak ${rounded(peak)} a second` : 'none lately',
      el('div.chart', {role: 'img', 'aria-label': 'Reads a second, over the last minute'}, padded.map(column)),
      bars(Object.entries(SCANS).map(([type, label]) => {
        const value = scans[type] ?? 0;
        return {label, value, tone: type, text: [el('small', count(value) + ' '), el('span.share', percent(value, total))]};
      })),
      reasons.length > 0 && facts(reasons.map(([reason, times]) => [`Fell back: ${words(reason).toLowerCase()}`, count(times)])));
}
