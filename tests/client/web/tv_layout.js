// What is wrong with the big screen as it is laid out: cut off, out of sight, or too small to read.
(() => {
  const faults = [];
  for (const element of Array.from(document.querySelectorAll("#notice *, main *"))) {
    const box = element.getBoundingClientRect();
    if (!box.width || element.closest("svg")) continue;
    const name = `${element.tagName}.${element.className} ${element.textContent.slice(0, 30)}`;
    const room = (element.parentElement.closest(".fit") || document.body).getBoundingClientRect();
    const beyond = Math.max(room.left - box.left, box.right - room.right, room.top - box.top, box.bottom - room.bottom);
    if (beyond > 2 || element.matches(".fit") && element.scrollWidth > element.clientWidth + 1) faults.push(`cut off: ${name}`);
    // The widest name that there can be is allowed to be small.
    const least = innerWidth / (element.textContent.includes("WWWW") ? 170 : 125);
    if (parseFloat(getComputedStyle(element).fontSize) < least) faults.push(`too small: ${name}`);
    if (element.matches(".face") && !(box.height > innerHeight / 20 && box.height > box.width)) faults.push(`not a card: ${name}`);
  }
  return faults;
})();
