// Turns the endpoint's figures, times and constants into words.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const count = value => value.toLocaleString('en-US');
const rounded = value => value.toLocaleString('en-US', {maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0});
const plural = (value, one, many = one + 's') => `${count(value)} ${value === 1 ? one : many}`;
const sum = values => values.reduce((total, value) => total + value, 0);
const words = constant => constant[0] + constant.slice(1).toLowerCase().replaceAll('_', ' ');
const clock = time => new Date(time).toLocaleTimeString('en-GB');
const dateAndClock = time => new Date(time).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});

function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
  return `${rounded(value / 1000 ** power)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

/** Returns the largest unit of which there are at least two, or else seconds. */
const unitFor = millis => [[DAY, 'd'], [HOUR, 'h'], [MINUTE, 'min']].find(([size]) => millis >= 2 * size) ?? [SECOND, 's'];

function duration(millis) {
  if (millis > 0 && millis < 1) return `${Math.round(millis * 1000)} µs`;
  const [size, unit] = millis < SECOND ? [1, 'ms'] : unitFor(millis);
  return `${rounded(millis / size)} ${unit}`;
}

function ago(millis) {
  const [size, unit] = unitFor(millis);
  return millis < SECOND ? 'just now' : `${Math.floor(millis / size)} ${unit} ago`;
}

function percent(part, whole) {
  const share = whole === 0 ? 0 : 100 * part / whole;
  if (share > 0 && share < 1) return '<1%';
  return share > 99 && share < 100 ? '>99%' : `${Math.round(share)}%`;
}
