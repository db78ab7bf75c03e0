// The one way in which the pages ask the service. Nothing comes from a cache, silence ends in a timeout, and whatever
// goes wrong is a Failure with a message for people.

export const ACCEPTED = 'accepted';

const READ_TIMEOUT = 5000;
const WRITE_TIMEOUT = 20000;
const SEARCH_INTERVAL = 1000;

/** A browser's windows share six connections to a host. If streams took them all, every other request would hang. */
const STREAM_LOCKS = ['stream-1', 'stream-2', 'stream-3', 'stream-4'];

export class Failure extends Error {
  /** A refused request would be refused again. The service may name the `parameter` at fault, and its `present` value. */
  constructor(message, {refused = false, parameter, present} = {}) {
    super(message);
    Object.assign(this, {refused, parameter, present});
  }
}

export const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Yields the answers to some requests, which are repeated after each `interval(answers)` milliseconds. */
export async function* poll(paths, interval, signal) {
  for (;;) {
    const answers = await Promise.all(paths.map(path => request(path, {signal})));
    yield answers;
    await pause(interval(answers));
  }
}

/** Yields a search's answers from its watch, or by repeating it while other windows have all the streams. */
export async function* watchOrPoll(path, parameters, signal) {
  for (;;) {
    const release = await claimStream();
    try {
      if (release) yield* watch(`${path}/watch?${parameters}`, signal);
      else yield await request(`${path}?${parameters}`, {signal});
    } finally {
      release?.();
    }
    await pause(SEARCH_INTERVAL);
  }
}

/** Returns the function that gives the claim up, or null if no stream is free. */
async function claimStream() {
  if (!isSecureContext) return () => {}; // Locks take HTTPS or a loopback address.
  for (const name of STREAM_LOCKS) {
    const release = await new Promise(answer => navigator.locks.request(name, {ifAvailable: true},
        lock => lock ? new Promise(unlock => answer(unlock)) : answer(null)));
    if (release) return release;
  }
  return null;
}

/** Yields the answers in a stream of server-sent events, and null for each sign that the last one still holds. */
async function* watch(path, signal) {
  let unread = '';
  let answered = false;
  // EventSource would hide both the reason for a refusal and the comments that show the service is alive.
  for await (const text of receive(path, 'text/event-stream', {signal})) {
    const events = (unread + text).split('\n\n');
    unread = events.pop();
    for (const event of events) {
      const data = event.split('\n').filter(line => line.startsWith('data:')).map(line => line.slice(5)).join('\n');
      answered ||= data !== '';
      if (answered) yield parse(data);
    }
  }
  throw new Failure('The service has closed the connection.');
}

/** Sends a write, once, and returns its answer. That is `ACCEPTED` if the tables do not show the write yet. */
export async function write(method, path, json) {
  try {
    return await request(path, {method, body: JSON.stringify(json), timeout: WRITE_TIMEOUT});
  } catch (failure) {
    throw failure.refused ? failure : new Failure(`${failure.message} The change may or may not have been made.`);
  }
}

async function request(path, options) {
  let body = '';
  for await (const text of receive(path, 'application/json', options)) body += text;
  return parse(body);
}

/** Yields the text of an answer as it arrives. */
async function* receive(path, type, {method, body, signal, timeout = READ_TIMEOUT}) {
  const silence = new AbortController();
  let timer;
  const restartTimer = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(), timeout);
  };
  try {
    restartTimer();
    const response = await fetch(path, {
      method,
      body,
      headers: {'Accept': type, ...(body && {'Content-Type': 'application/json'})},
      cache: 'no-store',
      signal: AbortSignal.any([silence.signal, signal].filter(Boolean)),
    });
    if (!response.ok) throw await failureOf(response);
    if (response.status === 202) yield JSON.stringify(ACCEPTED);
    if (response.status === 202 || response.status === 204) return;
    if (!isOfType(response, type)) throw unreadable();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer); // The time that the page takes is not the service's silence.
      yield part.value;
      restartTimer();
    }
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    throw new Failure(silence.signal.aborted ? 'The service does not answer in time.' : 'The service cannot be reached.');
  } finally {
    clearTimeout(timer);
    silence.abort(); // Frees the connection, if the answer was not read to its end.
  }
}

async function failureOf(response) {
  const problem = isOfType(response, 'application/problem+json') ? parse(await response.text()) : null;
  if (problem?.detail) return new Failure(problem.detail.replace(/\.?$/, '.'), {...problem, refused: response.status < 500});
  return [400, 413, 414, 431].includes(response.status)
      ? new Failure('The request is too long or malformed.', {refused: true})
      : new Failure(`The service is not available (status ${response.status}).`);
}

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g;

/** JavaScript would round a long number, such as the id 9007199254740993, so that stays text. */
const keepDigits = token => /^-?\d{14}/.test(token) ? `"${token}"` : token;

function parse(text) {
  try {
    return text === '' ? null : JSON.parse(text.replace(STRING_OR_NUMBER, keepDigits));
  } catch {
    throw unreadable();
  }
}

const isOfType = (response, type) => response.headers.get('Content-Type')?.startsWith(type);
const unreadable = () => new Failure('The answer is not one that this page can read.');
