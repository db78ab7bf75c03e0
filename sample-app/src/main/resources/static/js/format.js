// Turns values into text for people.

export const number = (value, digits = 0) =>
    new Intl.NumberFormat('en-US', {minimumFractionDigits: digits, maximumFractionDigits: digits}).format(value);

export const short = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3}).format;

export const alphabetical = texts => [...texts].sort(new Intl.Collator('en', {numeric: true}).compare);

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(millis) {
  if (millis < 1) return `${number(millis * 1000)}\u00a0µs`;
  return millis < 1000 ? `${number(millis, millis < 100 ? 1 : 0)}\u00a0ms` : `${number(millis / 1000, 1)}\u00a0s`;
}

export const dateAndTime = time => new Date(time).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});

export const day = time => new Date(time).toLocaleDateString('en-GB', {day: 'numeric', month: 'short', timeZone: 'UTC'});

export const label = constant => constant.charAt(0) + constant.slice(1).toLowerCase().replaceAll('_', ' ');
