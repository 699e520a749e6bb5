// What the page says while it has no link. Only a page that has had a seat may promise to keep it.

const PATIENCE_MS = 60000;
const TRIES = 2;
const banner = /** @type {HTMLElement} */ (document.getElementById("offline"));
let texts = [banner.textContent, banner.textContent];
let since = 0;

/** @param {import("./link.js").Flags} flags */
export function noteOfflineTexts(flags) {
  texts = [flags.offline ?? "", flags.still_offline ?? ""];
}

/**
 * @param {boolean} offline
 * @param {import("./link.js").Link} link
 */
export function showOffline(offline, link) {
  document.documentElement.dataset.offline = String(offline);
  if (banner.hidden) since = Date.now();
  banner.hidden = !offline;
  if (link.everOpen) say(texts[Number(Date.now() - since > PATIENCE_MS)] ?? "");
  else if (link.failures === TRIES) askWhy(link);
}

/** @param {string} text */
function say(text) {
  if (banner.textContent !== text) banner.textContent = text;
}

/** @param {import("./link.js").Link} link */
async function askWhy(link) {
  const answer = await fetch(`/why?origin=${encodeURIComponent(location.origin)}`).catch(() => null);
  const [why, address] = answer?.ok ? (await answer.text()).split("\n") : [];
  if (!why || link.everOpen) return;
  say(`${why} `);
  if (!address) return;
  const href = `${address}/${link.invitation && `#${link.invitation}`}`;
  banner.append(Object.assign(document.createElement("a"), { href, textContent: address }));
}
