// The one way in which the pages ask the service. Nothing comes from a cache, silence ends in a timeout, and whatever
// goes wrong is a Failure with a message for people.

const READ_TIMEOUT = 5000;
const WRITE_TIMEOUT = 20000;
const SEARCH_INTERVAL = 1000;

/** A browser's windows share six connections to a host. If streams took them all, every other request would hang. */
const STREAM_LOCKS = ['stream-1', 'stream-2', 'stream-3', 'stream-4'];

export class Failure extends Error {
  /** A refused request would be refused again. `parameter` is the one at fault, if the service named it. */
  constructor(message, {refused = false, parameter} = {}) {
    super(message);
    Object.assign(this, {refused, parameter});
  }
}

export const pause = millis => new Promise(resolve => setTimeout(resolve, millis));

/** Yields the answers to a request that is repeated after each `interval(answer)` milliseconds. */
export async function* poll(path, interval, signal) {
  for (;;) {
    const answer = await request(path, {signal});
    yield answer;
    await pause(interval(answer));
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

/** Sends a write, once, and returns its answer if it has one. */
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
    if (response.status === 202 || response.status === 204) return;
    if (!isOfType(response, type)) throw unreadable();
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      restartTimer();
      yield part.value;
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
  return problem?.detail
      ? new Failure(problem.detail.replace(/\.?$/, '.'), {refused: response.status < 500, parameter: problem.parameter})
      : new Failure(`The service is not available (status ${response.status}).`);
}

function parse(text) {
  try {
    return text === '' ? null : JSON.parse(text);
  } catch {
    throw unreadable();
  }
}

const isOfType = (response, type) => response.headers.get('Content-Type')?.startsWith(type);
const unreadable = () => new Failure('The answer is not one that this page can read.');
