// Reads the colql endpoint. Every failure becomes an error whose message can be shown.

// The origin leaves out a user name and password in the address, which fetch would refuse.
const ENDPOINT = new URL(document.body.dataset.endpoint, location.origin + location.pathname);

/** The server works, and turns this request down. */
class Refusal extends Error {}

// A Basic challenge makes the browser send its password, or ask for one. Once a read has succeeded, a challenge could only
// open a dialog at every poll, and Spring Security leaves it out for a request that is marked as a script's.
let admitted = false;
const requestHeaders = () => ({Accept: 'application/json', ...admitted && {'X-Requested-With': 'XMLHttpRequest'}});

async function readJson(url, signal) {
  let response, body;
  try {
    response = await fetch(url, {headers: requestHeaders(), cache: 'no-store', redirect: 'manual', signal});
    body = await response.text();
  } catch {
    throw new Error('The application does not answer.');
  }
  const {status, type, ok} = response;
  if (type === 'opaqueredirect' || status === 401 || status === 403) {
    throw new Refusal('Access was refused. Reload the page to sign in as a user who may read the colql endpoint.');
  }
  if (status === 404) throw new Refusal('It was not found. Is colql in management.endpoints.web.exposure.include?');
  if (!ok) throw new (status === 400 ? Refusal : Error)(`It answered with status ${status}.`);
  try {
    return JSON.parse(body);
  } catch {
    throw new Error('Its answer is not JSON.');
  }
}

async function readOverview(signal) {
  const overview = await readJson(ENDPOINT, signal);
  if (!overview?.tables) throw new Error('Its answer is not that of the colql endpoint.');
  admitted = true;
  return overview;
}

/** Servers refuse a slash and other signs in a path, and browsers resolve dots, so such a name goes in hex. */
function pathOf(tableName) {
  const hex = byte => byte.toString(16).padStart(2, '0');
  return /^[\w-]+$/.test(tableName) ? tableName : '~' + Array.from(new TextEncoder().encode(tableName), hex).join('');
}

/** Returns null if the server refuses, as it does for a user who may read only the overview. */
async function readDetails(tableName, signal) {
  try {
    const details = await readJson(`${ENDPOINT}/${pathOf(tableName)}`, signal);
    return details?.name === tableName ? details : null;
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}
