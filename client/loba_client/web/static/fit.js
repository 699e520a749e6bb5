// Make the melds as large as the felt has room for. The sizes here match those in table.css.

const TOUCH_PX = 44;
const PADDING_PX = 6;
const MARK_PX = 19;
// A `step` is what shows of a covered card. Where whole cards would be small, all are cut to that.
const WHOLE = { name: "whole", last: 1.6, tall: 2.24 };
const CUT = { name: "cut", last: 1, tall: 1.75 };

const felt = /** @type {HTMLElement} */ (document.getElementById("felt"));
new ResizeObserver(fitMelds).observe(felt);

export function fitMelds() {
  const area = felt.querySelector(".melds");
  if (!area?.firstChild) return;
  const melds = [...area.children].map((meld) => ({
    cards: meld.querySelectorAll(".card").length,
    marked: !!meld.querySelector(".mark"),
  }));
  const { clientWidth, clientHeight } = area;
  const style = getComputedStyle(felt);
  const [least, easy, most] = ["--least", "--easy", "--most"].map((name) => Number(style.getPropertyValue(name)));

  /**
   * @param {typeof WHOLE} cut
   * @param {number} step
   */
  function fits(cut, step) {
    let [rows, used] = [1, 0];
    for (const { cards, marked } of melds) {
      const width = (cards - 1 + cut.last) * step + PADDING_PX + (marked ? MARK_PX : 0);
      if (width > clientWidth) return false;
      [rows, used] = used + width > clientWidth ? [rows + 1, width] : [rows, used + width];
    }
    return rows * Math.max(TOUCH_PX, cut.tall * step + PADDING_PX) <= clientHeight;
  }

  let step = most;
  while (step >= easy && !fits(WHOLE, step)) step -= 1;
  const cut = step < easy ? CUT : WHOLE;
  if (cut === CUT) step = easy + 2;
  while (step > least && !fits(cut, step)) step -= 1;
  felt.style.setProperty("--step", `${step}px`);
  felt.dataset.cards = cut.name;
}
