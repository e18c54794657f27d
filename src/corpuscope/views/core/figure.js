// Keeping the bqplot figure, which lies over the canvas, in step with it and legible.

const CHARACTER_WIDTH = 7;
const MOST_LETTERS = 6; // A longer label fits beside the y axis only in small type.
const LABEL_GAP = 4;
const LABEL_HEIGHT = 18;

/**
 * bqplot would wait a third of a second, with its marks off the data meanwhile.
 * @param {Model} figure
 */
export async function relayout(figure) {
  for (const view of Object.values(figure.views ?? {})) (await view).relayout?.();
}

/**
 * bqplot draws some ten ticks however small the plot, so hide labels that would collide.
 * @param {HTMLElement} root
 * @param {{width: number, height: number}} size
 * @param {boolean} [hasWholeX] Whether x is a count, which has no fractions.
 */
export function thinTicks(root, { width, height }, hasWholeX = false) {
  const axes = root.querySelectorAll(".svg-background .axis");
  for (const axis of axes) {
    const labels = [...axis.querySelectorAll(".tick text")];
    const upright = axis.getAttribute("text-anchor") === "end";
    const texts = labels.map((label) => label.textContent ?? "");
    const values = texts.map((text) =>
      Number(text.replace("−", "-").replace(/,/g, "")),
    );
    const longest = Math.max(...texts.map((text) => text.length));
    axis.classList.toggle("cs-long", upright && longest > MOST_LETTERS);
    const needed = upright ? LABEL_HEIGHT : longest * CHARACTER_WIDTH + LABEL_GAP;
    const room = (upright ? height : width) / labels.length;
    const every = Math.ceil(needed / room);
    const spacing = values[1] - values[0];
    labels.forEach((label, at) => {
      // Counted from zero, the same labels stay while the plot is panned.
      const crowded = Math.round(values[at] / spacing) % every !== 0;
      const fraction = hasWholeX && !upright && !Number.isInteger(values[at]);
      label.classList.toggle("cs-hidden", (every > 1 && crowded) || fraction);
    });
  }
}
