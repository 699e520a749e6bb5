// What leaves the page: a result's picture, its printed page, and downloads.

export function listenForSaving() {
  // A picture's `load` does not bubble. As a PNG, a long press on it shares it too.
  document.addEventListener("load", ({ target }) => asPng(target), true);
  asPng(document.querySelector(".poster img"));
  document.addEventListener("click", ({ target }) => {
    const wanted = target instanceof Element && target.closest("[data-here]")?.getAttribute("data-here");
    const picture = document.querySelector(".poster img");
    if (wanted === "print") print();
    if (wanted === "picture" && picture instanceof HTMLImageElement) {
      asPng(picture);
      const file = fileOf(picture.dataset.name ?? "", picture.src.split(",")[1] ?? "", "image/png");
      // Browsers offer their share sheet only over HTTPS. Closing it is a rejection.
      if (navigator.canShare?.({ files: [file] })) navigator.share({ files: [file] }).catch(() => {});
      else download(file);
    }
  });
}

/**
 * @param {string} name
 * @param {string} base64
 */
export function fileOf(name, base64, type = "application/octet-stream") {
  return new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type });
}

/** @param {File} file */
export function download(file) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name }).click();
}

/** @param {EventTarget | null} picture */
function asPng(picture) {
  if (!(picture instanceof HTMLImageElement && picture.complete && picture.src.startsWith("data:image/svg"))) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: picture.naturalWidth, height: picture.naturalHeight });
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  picture.src = canvas.toDataURL("image/png");
}
