// What the gateway gives the page to keep. Where a browser stores nothing, it lasts until a reload.

const PARTS = ["identity", "settings", "screen", "bookmark", "chat", "learning"];
/** @type {Record<string, unknown>} */
const inThisTab = {};

/** A name for this tab, and whether it had one before this load of the page. */
export function thisWindow() {
  const fresh = Math.random().toString(36).slice(2);
  try {
    const known = sessionStorage.getItem("loba.window");
    sessionStorage.setItem("loba.window", known ?? fresh);
    return { window: known ?? fresh, returning: known !== null };
  } catch {
    return { window: fresh, returning: false };
  }
}

/** @returns {Record<string, unknown>} */
export function load() {
  /** @type {Record<string, unknown>} */
  const kept = {};
  for (const part of PARTS) {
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
      const onlyHere = text.includes('"displaced":true') || (outdated && text.includes('"token":null'));
      sessionStorage.setItem(key, text);
      if (!onlyHere) localStorage.setItem(key, text);
    }
  } catch {
    // Storage is turned off, or full.
  }
}
