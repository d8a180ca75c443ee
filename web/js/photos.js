// @ts-check
// Turns a photo into one that every provider takes, before it is uploaded.
//
// Anthropic takes 5 MB and 8,000 pixels a side for an image. Gemini takes 20 MB for a whole request,
// which holds a message's ten files although each grows by a third on its way there. Groq takes
// 4 MB, so three photos of the largest size can be too much for it.

const MAX_BYTES = 1_000_000;
const MAX_SIDE = 8000;
/** Bounding the area, rather than the longer side, leaves a long receipt legible. */
const MAX_PIXELS = 4_000_000;
const JPEG_QUALITY = 0.85;
const SHRINK_STEP = 0.8;

/** How the formats that models read begin: PNG, JPEG, GIF and WebP. */
const READABLE_START = /^(\x89PNG|\xff\xd8|GIF8|RIFF.{4}WEBP)/s;
const PDF_START = /^%PDF/;
const HEIC_START = /^.{4}ftyp(hei[cxms]|hev[cx]|mif1|msf1)/s;
const HEIC_ADVICE =
  "This browser cannot read HEIC photos. Attach it from Safari, or export it as a JPEG first. " +
  "An iPhone takes JPEGs if you choose Settings > Camera > Formats > Most Compatible.";

/** Against fingerprinting, some browsers give back a blank or noisy picture of what was drawn. */
function isCanvasFaithful() {
  const side = 16;
  const [red, green, blue, opaque] = [40, 120, 200, 255];
  const pen = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
  if (!pen) return false;
  pen.fillStyle = `rgb(${red} ${green} ${blue})`;
  pen.fillRect(0, 0, side, side);
  const pixel = [red, green, blue, opaque];
  const { data } = pen.getImageData(0, 0, side, side);
  return data.every((value, index) => value === pixel[index % pixel.length]);
}

/**
 * @param {ImageBitmap} image
 * @param {number} scale
 */
function toJpeg(image, scale) {
  const width = Math.max(1, Math.floor(image.width * scale));
  const height = Math.max(1, Math.floor(image.height * scale));
  const canvas = new OffscreenCanvas(width, height);
  // This draws without the graphics card, so that in one browser a photo always gives the same
  // bytes. That is how Bursar knows a receipt that it has logged before.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("This browser could not shrink the photo.");
  // In a JPEG, what was transparent would turn black.
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
}

/**
 * The scale at which an image has few enough pixels.
 * @param {ImageBitmap} image
 */
function largestScale({ width, height }) {
  const byArea = Math.sqrt(MAX_PIXELS / (width * height));
  const bySide = MAX_SIDE / Math.max(width, height);
  return Math.min(1, byArea, bySide);
}

/** @param {ImageBitmap} image */
async function shrink(image) {
  let scale = largestScale(image);
  for (;;) {
    const jpeg = await toJpeg(image, scale);
    if (jpeg.size <= MAX_BYTES) return jpeg;
    scale *= SHRINK_STEP;
  }
}

/** @param {File} file */
async function convert(file) {
  const firstBytes = new Uint8Array(await file.slice(0, 12).arrayBuffer());
  const start = String.fromCharCode(...firstBytes);
  // Safari would open a PDF as a picture of its first page.
  const isPdf = PDF_START.test(start) || file.type === "application/pdf";
  if (isPdf) return file;
  const image = isCanvasFaithful() ? await createImageBitmap(file).catch(() => null) : null;
  if (!image && HEIC_START.test(start)) throw new Error(HEIC_ADVICE);
  if (!image) return file;
  try {
    const isSmall = file.size <= MAX_BYTES && largestScale(image) === 1;
    if (isSmall && READABLE_START.test(start)) return file;
    const stem = file.name.replace(/\.\w+$/, "");
    return new File([await shrink(image)], `${stem}.jpg`, { type: "image/jpeg" });
  } finally {
    image.close();
  }
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Anything that is no picture, or is a small one that models read, is given back as it is.
 * @param {File} file
 * @returns {Promise<File>}
 */
export function fitForModels(file) {
  // One at a time, since a phone's photo takes up to 200 MB while it is open.
  const converted = queue.then(() => convert(file));
  queue = converted.catch(() => {});
  return converted;
}
