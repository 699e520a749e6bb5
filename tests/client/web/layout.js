// What is wrong with the page as it is laid out: cut off, off the screen, or too small to touch.
(() => {
  const faults = [];
  // On a phone, `innerWidth` grows to take in whatever sticks out.
  const { clientWidth, clientHeight } = document.documentElement;
  const scope = document.querySelector("dialog[open]") ?? document.body;
  const zoomed = clientWidth < 300;
  const scrolls = (element) => element.closest(`.room, .scroll, .lines${zoomed ? ", main, .dialog" : ""}`);
  for (const element of scope.querySelectorAll("*:not(svg *, .unseen, .unseen *, option)")) {
    const box = element.getBoundingClientRect();
    if (!box.width || !element.checkVisibility({ visibilityProperty: true })) continue;
    const name = `${element.tagName}.${element.getAttribute("class")} ${element.textContent.slice(0, 30)}`;
    const beside = box.left < -0.5 || box.right > clientWidth + 0.5;
    const beyond = box.top < -0.5 || box.bottom > clientHeight + 0.5;
    // The ready phrases slide sideways, and so may a table of figures once it is zoomed.
    const slides = element.closest(`#log .quick${zoomed ? ", .scroll table, .own-sheet table" : ""}`);
    if ((beside && !slides) || (beyond && !scrolls(element))) faults.push(`off the screen: ${name}`);
    if (element.matches("button, input, select") && Math.min(box.width, box.height) < 43.5) {
      faults.push(`too small, ${box.width}x${box.height}: ${name}`);
    }
    if (element.matches(".button, .item, .tool, .value, .name, #status, td, th, h1, h2") && element.scrollWidth > element.clientWidth + 1) {
      faults.push(`too wide: ${name}`);
    }
    if (element.matches(".face b, .small, .seat *") && parseFloat(getComputedStyle(element).fontSize) < 11) {
      faults.push(`too small to read: ${name}`);
    }
    const holder = element.matches(".face") ? element.closest(".melds") : element.matches(".name, .figures > *, .did") ? element.closest(".seat") : null;
    const room = holder?.getBoundingClientRect();
    if (room && (box.top < room.top - 2.5 || box.bottom > room.bottom + 2.5 || box.right > room.right + 1)) {
      faults.push(`outside its place: ${name}`);
    }
  }
  return faults;
})();
