// Keeps a page's state in its address.

let pending = 0;

/**
 * Returns a query with its commas and brackets left as they are, for people to read.
 * @param {URLSearchParams} query
 */
export function readable(query) {
  return `?${query.toString().replace(/%(2C|5B|5D|28|29)/g, decodeURIComponent)}`;
}

/**
 * Replaces the address after a pause, since browsers refuse a flood of changes
 * such as typing and scrubbing make.
 * @param {() => URLSearchParams} current
 */
export function recordSoon(current) {
  forgetPending();
  pending = setTimeout(() => history.replaceState(null, "", readable(current())), 100);
}

export function forgetPending() {
  clearTimeout(pending);
}
