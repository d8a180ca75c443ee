//! Photos are made to fit the providers' limits before they are uploaded.

use serde_json::{Value, json};

use crate::support::{Browser, Install};

/// Defines `attach(name, content)`, which picks a file for the message.
const ATTACH: &str = "window.attach = (name, ...content) => {
    const picked = new DataTransfer();
    picked.items.add(new File(content, name));
    const picker = document.querySelector('#picker');
    picker.files = picked.files;
    picker.dispatchEvent(new Event('change'));
}";

/// 12 megapixels of grain, lying on its side with a note to turn it, as a phone stores them.
const TAKE_PHOTO: &str = r"const canvas = new OffscreenCanvas(4000, 3000);
    const pixels = new ImageData(4000, 3000);
    for (let at = 0; at < pixels.data.length; at++) {
        pixels.data[at] = at % 4 === 3 ? 255 : Math.random() * 256;
    }
    canvas.getContext('2d').putImageData(pixels, 0, 0);
    const jpeg = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
    const exif = '\xff\xe1\0\x22Exif\0\0MM\0\x2a\0\0\0\x08'
        + '\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0';
    const note = Uint8Array.from(exif, (letter) => letter.charCodeAt(0));
    window.photo = new Blob([jpeg.slice(0, 2), note, jpeg.slice(2)]);
    return photo.size";

/// What the server has of the latest attachment.
async fn stored(browser: &Browser, count: usize) -> Value {
    browser.sees_count(".chip[data-id]", count).await;
    let script = "const chip = document.querySelector('#attached > :last-child');
        const { id, name } = chip.dataset;
        const file = await (await fetch(`/api/files/${id}`)).blob();
        const { width, height } = await createImageBitmap(file);
        return { id, name, type: file.type, bytes: file.size, width, height }";
    browser.script(script).await
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_large_photo_is_shrunk_upright_and_to_the_same_bytes_each_time() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.script(ATTACH).await;
    let taken_bytes = browser.script(TAKE_PHOTO).await;
    assert!(taken_bytes.as_u64().unwrap() > 5_000_000);

    browser.script("attach('IMG_1.JPEG', photo)").await;
    let first = stored(&browser, 1).await;
    let number = |name: &str| first[name].as_u64().unwrap();
    assert!(number("bytes") <= 1_000_000, "{first}");
    assert!(number("height") > number("width"), "{first}");
    assert!(number("height") > 1000, "{first}");

    browser.script("attach('again.jpg', photo)").await;
    assert_eq!(stored(&browser, 2).await["id"], first["id"]);
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_picture_that_only_the_browser_reads_is_converted_and_an_unreadable_heic_gets_advice() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.script(ATTACH).await;

    // Chromium reads BMP but not HEIC. One white pixel.
    let bmp = "attach('scan.bmp', 'BM', new Uint32Array([58, 0, 54, 40, 1, 1]),
        new Uint16Array([1, 24]), new Uint32Array([0, 4, 0, 0, 0, 0, 0xffffff]))";
    browser.script(bmp).await;
    let converted = stored(&browser, 1).await;
    let kind = json!([converted["name"], converted["type"]]);
    assert_eq!(kind, json!(["scan.jpg", "image/jpeg"]));

    let heic = r"attach('IMG_2.HEIC', '\0\0\0\x18ftypheic\0\0\0\0mif1heic')";
    browser.script(heic).await;
    browser.sees(".toast.problem", "export it as a JPEG").await;
    browser.sees_count("#attached .chip", 1).await;
    browser.screenshot("heic").await;
}

#[tokio::test]
#[ignore = "needs Chromium"]
async fn a_pdf_is_never_opened_and_a_photo_goes_whole_if_the_canvas_is_tampered_with() {
    let install = Install::new().await;
    let server = install.serve().await;
    let browser = Browser::first_visit(&server, "empty").await;
    browser.script(ATTACH).await;

    let open_anything = "window.realOpen = createImageBitmap;
        window.createImageBitmap = () => realOpen(new ImageData(1, 1));
        attach('bill.pdf', '%PDF-1.4')";
    browser.script(open_anything).await;
    browser.sees(".chip[data-id]", "bill.pdf").await;

    let taken_bytes = browser.script(TAKE_PHOTO).await;
    let blank_the_canvas = "window.createImageBitmap = realOpen;
        OffscreenCanvasRenderingContext2D.prototype.getImageData = () => new ImageData(1, 1);
        attach('IMG_1.JPEG', photo)";
    browser.script(blank_the_canvas).await;
    assert_eq!(stored(&browser, 2).await["bytes"], taken_bytes);
}
