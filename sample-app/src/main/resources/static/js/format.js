// Turns values into text for people.

export const number = (value, digits = 0) =>
    value.toLocaleString('en-US', {minimumFractionDigits: digits, maximumFractionDigits: digits});

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`;

export function duration(millis) {
  if (millis < 1) return `${number(millis * 1000)} µs`;
  return millis < 1000 ? `${number(millis, millis < 100 ? 1 : 0)} ms` : `${number(millis / 1000, 1)} s`;
}

export const dateAndTime = time => new Date(time).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'medium'});

export const label = constant => constant.charAt(0) + constant.slice(1).toLowerCase().replaceAll('_', ' ');
