// Requests to fobrx, and its stream of events.

const RETRY_MS = 1000;
const SILENCE_MS = 7000; // fobrx sends something every 2 s

/** @typedef {Record<string, string | number>} Query */

/**
 * Throws an Error that gives fobrx's reason for a refusal.
 * @param {string} path under api/
 * @param {Query} query
 * @param {RequestInit} [options]
 */
export async function request(path, query, options) {
  // Not relative to the document, whose address may hold a password: fetch refuses those.
  const url = new URL(`api/${path}`, location.origin + location.pathname);
  for (const [key, value] of Object.entries(query)) {
    url.searchParams.set(key, String(value));
  }
  const response = await fetch(url, options).catch(() => {
    throw new Error('fobrx does not answer');
  });
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({error: response.statusText}));
    throw new Error(refusal.error);
  }
  return response;
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export async function get(path, query = {}) {
  return (await request(path, query)).json();
}

/**
 * @param {string} path
 * @param {object} body
 */
export async function post(path, body) {
  const headers = {'Content-Type': 'application/json'};
  return (await request(path, {}, {method: 'POST', headers, body: JSON.stringify(body)})).json();
}

/**
 * Wraps work that must not overlap itself. Calls that come meanwhile become one, which follows.
 * @param {() => Promise<unknown>} work
 * @returns {() => Promise<void>}
 */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    while (isWanted && !isRunning) {
      isWanted = false;
      isRunning = true;
      await work().finally(() => isRunning = false);
    }
  };
}

/**
 * Keeps the stream open. `onSync` is called when it opens, and when updates have been lost: then the
 * page must ask for everything again. A hidden tab lets go of it, since a browser has only six
 * connections for all its tabs, and fobrx does less while nobody watches.
 * @param {Record<string, (data: any) => void>} handlers by the event's name
 * @param {() => void} onSync
 * @param {() => void} onBreak
 */
export function follow(handlers, onSync, onBreak) {
  /** @type {EventSource | undefined} */
  let stream;
  let timer = 0;

  const hangUp = () => {
    stream?.close();
    clearTimeout(timer);
  };
  const retry = () => {
    hangUp();
    onBreak();
    timer = setTimeout(connect, RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE_MS);
  };
  function connect() {
    hangUp();
    if (document.hidden) {
      return;
    }
    stream = new EventSource('api/stream');
    stream.onopen = onSync;
    stream.onerror = retry;
    /** @type {typeof handlers} */
    const all = {...handlers, lost: onSync, alive: () => {}};
    for (const [name, handle] of Object.entries(all)) {
      stream.addEventListener(name, (event) => {
        expectMore();
        handle(JSON.parse(event.data));
      });
    }
    expectMore();
  }
  document.addEventListener('visibilitychange', connect);
  connect();
}
