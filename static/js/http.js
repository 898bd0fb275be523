export class RequestError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  /** Whether the server was out of reach, so that the same request may work later. */
  get mayPass() {
    return [0, 502, 503, 504].includes(this.status);
  }

  get isSignedOut() {
    return this.status === 403;
  }
}

export const RETRY_AFTER = 3000;

export const SIGNED_OUT = "You are signed out, or may no longer do this. Sign in again in another tab.";

/** Sends JSON or a form, and gives the JSON that comes back. Throws a RequestError in plain words. */
export async function request(url, method = "GET", content = undefined) {
  const headers = { "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "" };
  const isJson = content !== undefined && !(content instanceof FormData);
  if (isJson) headers["Content-Type"] = "application/json";
  let response;
  try {
    response = await fetch(url, { method, headers, body: isJson ? JSON.stringify(content) : content });
  } catch {
    throw new RequestError("The server cannot be reached.");
  }
  if (response.redirected || response.status === 403) throw new RequestError(SIGNED_OUT, 403);
  const data = await response.json().catch((error) => {
    const isCutShort = error instanceof TypeError;
    if (isCutShort && response.ok) throw new RequestError("The server's answer was cut short.");
    return {};
  });
  if (response.ok) return data;
  const reason = Object.values(data).flat().join(" ");
  throw new RequestError(reason || `The server answered with error ${response.status}.`, response.status);
}

/** Wraps async work so that one call runs at a time, and calls made meanwhile become one more. */
export function serially(work) {
  let running = null;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      try {
        while (again) {
          again = false;
          await work();
        }
      } finally {
        running = null;
      }
    })();
    return running;
  };
}

export function debounced(work, milliseconds) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, milliseconds);
  };
}
