// The shapes of the JSON that Go sends: internal/player and web/web.go define them.

/** @typedef {{width: number, numbers: boolean}} Look */
/** @typedef {{rank: number, step: number, row: string, slot: number, path: string}} Place */
/** @typedef {{svg: string, sentence: string, cost: [string, string][]}} Frame */
/** @typedef {{file: string, line: number, sends: boolean}} Line */
/** @typedef {{place: Place, caption: string, svg: string}} History */
/** @typedef {{collective: string, algorithm: string, op: string, ranks: number}} Planned */

/**
 * @typedef {object} Summary
 * @property {string} collective
 * @property {string} algorithm
 * @property {string} why
 * @property {string} account
 * @property {string} formula
 * @property {number} ranks
 * @property {number} steps
 * @property {string} transport
 * @property {string} failure
 * @property {Record<string, string> | null} sources
 * @property {number} firstRank
 */

/**
 * @typedef {object} Collective
 * @property {string} name
 * @property {boolean} rooted
 * @property {boolean} reduces
 * @property {number} countDepth
 * @property {boolean} noData
 * @property {boolean} inPlace
 * @property {boolean} twoGroups
 * @property {boolean} oneSided
 * @property {{algorithm: string, settings: string[], example: string}[]} algorithms
 */

export {};
