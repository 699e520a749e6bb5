// What the gateway gives the page to keep. Where a browser stores nothing, it lasts until a reload.

// The most precious first.
export const PARTS = ["identity", "host", "settings", "bookmark", "learning", "draft", "chat"];
/** @type {Record<string, unknown>} */
const inThisTab = {};

/** @param {string} name */
export function recall(name) {
  try {
    return sessionStorage.getItem(`loba.${name}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * @param {string} name
 * @param {string} text
 */
export function forThisTab(name, text) {
  try {
    sessionStorage.setItem(`loba.${name}`, text);
  } catch {
    // Storage is turned off, or full.
  }
  return text;
}

/** A name for this tab, and whether it had one before this load of the page. */
export function thisWindow() {
  const known = recall("window").slice(0, 64);
  return { window: forThisTab("window", known || Math.random().toString(36).slice(2)), returning: !!known };
}

/** @param {string[]} parts */
export function load(parts) {
  /** @type {Record<string, unknown>} */
  const kept = {};
  for (const part of parts) {
    try {
      const stored = sessionStorage.getItem(`loba.${part}`) ?? localStorage.getItem(`loba.${part}`);
      if (stored) kept[part] = JSON.parse(stored);
    } catch {
      // Storage is turned off, or damaged.
    }
  }
  return { ...kept, ...inThisTab };
}

/**
 * A tab prefers its own, so two tabs can be two players. A new one starts from the latest.
 * @param {Record<string, unknown>} parts
 */
export function save(parts) {
  Object.assign(inThisTab, parts);
  try {
    for (const [part, value] of Object.entries(parts)) {
      const [key, text] = [`loba.${part}`, JSON.stringify(value)];
      // An old tab that finds itself signed out must not wipe the token of a newer one.
      const outdated = (sessionStorage.getItem(key) ?? localStorage.getItem(key)) !== localStorage.getItem(key);
      const onlyHere = part === "draft" || text.includes('"displaced":true') || (outdated && text.includes('"token":null'));
      sessionStorage.setItem(key, text);
      if (!onlyHere) localStorage.setItem(key, text);
    }
  } catch {
    // Storage is turned off, or full.
  }
}
