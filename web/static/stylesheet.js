/**
 * Adds a stylesheet that lies beside this module, for a part that not every page needs.
 * @param {string} name
 * @returns {Promise<unknown>} settled once it applies, or has failed to load
 */
export function useStylesheet(name) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL(name, import.meta.url).href });
  document.head.append(link);
  return new Promise((settle) => (link.onload = link.onerror = settle));
}
