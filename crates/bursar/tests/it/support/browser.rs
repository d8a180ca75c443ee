//! Headless Chromium, through `chromedriver` on the PATH.
//!
//! Tests that use it are ignored by default and have `browser_` in their path. With
//! `BURSAR_TEST_SCREENSHOTS` set to a folder, [`Browser::screenshot`] writes there.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use super::client::Client;
use super::install::{PASSWORD, Server};

const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Browser {
    pub client: fantoccini::Client,
    url: String,
    session: String,
    driver: Child,
}

impl Browser {
    pub async fn open(server: &Server) -> Self {
        let (driver, port) = start_driver().await;
        let root = format!("http://127.0.0.1:{port}");
        let client = ClientBuilder::new(HttpConnector::new())
            .capabilities(capabilities().await)
            .connect(&root)
            .await
            .unwrap();
        let session_id = client.session_id().await.unwrap().unwrap();
        let session = format!("{root}/session/{session_id}");
        let browser = Self {
            client,
            url: server.url.clone(),
            session,
            driver,
        };
        browser.look(1280, "light").await;
        browser
    }

    /// Opens the printed link and goes through the first visit. `start` is `empty`, `import` or `sample`.
    pub async fn first_visit(server: &Server, start: &str) -> Self {
        let browser = Self::open(server).await;
        browser.client.goto(&server.link).await.unwrap();
        browser.fill("[name=password]", PASSWORD).await;
        let choose = format!("document.querySelector('[name=start][value={start}]')?.click()");
        browser.script(&choose).await;
        browser.screenshot("welcome").await;
        browser.press("Get started").await;
        browser.find("#sidebar").await;
        browser
    }

    async fn driver_command(&self, path: &str, body: Value) -> Value {
        let client = Client::new(&self.session, "accept", "application/json");
        let mut reply: Value = client.post(path, body).await.json().await.unwrap();
        reply["value"].take()
    }

    /// Sets the window's width and the colour scheme.
    pub async fn look(&self, width: u32, scheme: &str) {
        let metrics =
            json!({ "width": width, "height": 860, "deviceScaleFactor": 1, "mobile": false });
        let media = json!({ "features": [{ "name": "prefers-color-scheme", "value": scheme }] });
        for (command, params) in [
            ("Emulation.setDeviceMetricsOverride", metrics),
            ("Emulation.setEmulatedMedia", media),
        ] {
            self.devtools(command, params).await;
        }
    }

    /// Script errors, blocked loads and failed requests since the last call.
    pub async fn errors(&self) -> Vec<String> {
        let entries = self
            .driver_command("/se/log", json!({ "type": "browser" }))
            .await;
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| entry["message"].to_string())
            .collect()
    }

    pub async fn assert_no_errors(&self) {
        assert_eq!(self.errors().await, Vec::<String>::new());
    }

    pub async fn visit(&self, path: &str) {
        self.client
            .goto(&format!("{}{path}", self.url))
            .await
            .unwrap();
    }

    pub async fn script(&self, script: &str) -> Value {
        self.client.execute(script, Vec::new()).await.unwrap()
    }

    /// Tries again until it works, since the page may be redrawn at any moment.
    async fn eventually<T>(&self, wanted: &str, attempt: impl AsyncFn() -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = attempt().await {
                return found;
            }
            if start.elapsed() > TIMEOUT {
                self.screenshot("failure").await;
                let page = self.script("return document.body.innerText").await;
                panic!(
                    "waited in vain for {wanted}\nerrors: {:?}\n{}",
                    self.errors().await,
                    page.as_str().unwrap()
                );
            }
            tokio::time::sleep(Duration::from_millis(40)).await;
        }
    }

    pub async fn find(&self, selector: &str) -> Element {
        self.eventually(selector, async || {
            self.client.find(Locator::Css(selector)).await.ok()
        })
        .await
    }

    pub async fn click(&self, selector: &str) {
        self.eventually(selector, async || {
            let element = self.client.find(Locator::Css(selector)).await.ok()?;
            element.click().await.ok()
        })
        .await
    }

    /// Clicks the last button or link with this text.
    pub async fn press(&self, label: &str) {
        let path =
            format!("(//button|//a|//summary)[normalize-space()=\"{label}\"][not(@disabled)]");
        self.eventually(label, async || {
            let elements = self.client.find_all(Locator::XPath(&path)).await.ok()?;
            elements.last()?.click().await.ok()
        })
        .await
    }

    pub async fn fill(&self, selector: &str, text: &str) {
        let field = self.find(selector).await;
        // WebDriver takes what is scrolled off the top of the chat for hidden.
        let reveal = "document.querySelector(arguments[0]).scrollIntoView({ block: 'nearest' })";
        self.client
            .execute(reveal, vec![selector.into()])
            .await
            .unwrap();
        field.clear().await.unwrap();
        field.send_keys(text).await.unwrap();
    }

    pub async fn pick_file(&self, selector: &str, path: &Path) {
        let picker = self.find(selector).await;
        picker.send_keys(path.to_str().unwrap()).await.unwrap();
    }

    pub async fn select(&self, selector: &str, value: &str) {
        let list = self.find(selector).await;
        list.select_by_value(value).await.unwrap();
    }

    /// The text of each element that matches now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        let script = r"return [...document.querySelectorAll(arguments[0])]
            .map(element => element.textContent.replace(/\s+/g, ' ').trim())";
        match self.client.execute(script, vec![selector.into()]).await {
            Ok(texts) => serde_json::from_value(texts).unwrap(),
            // The page was being replaced.
            Err(_) => Vec::new(),
        }
    }

    /// Waits until an element that matches holds this text.
    pub async fn sees(&self, selector: &str, text: &str) {
        let is_there = async || {
            let texts = self.texts(selector).await;
            texts.iter().any(|found| found.contains(text)).then_some(())
        };
        self.eventually(&format!("{text:?} in {selector}"), is_there)
            .await
    }

    pub async fn sees_count(&self, selector: &str, count: usize) {
        self.eventually(&format!("{count} of {selector}"), async || {
            (self.texts(selector).await.len() == count).then_some(())
        })
        .await
    }

    /// Waits until a field holds exactly this text.
    pub async fn sees_value(&self, selector: &str, text: &str) {
        self.eventually(&format!("the value {text:?} in {selector}"), async || {
            let field = self.client.find(Locator::Css(selector)).await.ok()?;
            let value = field.prop("value").await.ok()??;
            (value == text).then_some(())
        })
        .await
    }

    /// Types at the end of what a field holds.
    pub async fn type_into(&self, selector: &str, text: &str) {
        self.find(selector).await.send_keys(text).await.unwrap();
    }

    /// Sends a command of Chromium's DevTools protocol, for what WebDriver cannot do.
    pub async fn devtools(&self, command: &str, params: Value) {
        let body = json!({ "cmd": command, "params": params });
        self.driver_command("/goog/cdp/execute", body).await;
    }

    /// From now on, the page's writes reach the server, but their responses wait for
    /// [`Self::release_responses`].
    pub async fn hold_responses(&self) {
        let script = "const realFetch = window.fetch;
            const gate = Promise.withResolvers();
            window.release = (areLost) => {
                window.fetch = realFetch;
                areLost ? gate.reject(new TypeError('cut off')) : gate.resolve();
            };
            window.fetch = async (url, options) => {
                const response = await realFetch(url, options);
                if (options.method === 'GET') return response;
                document.documentElement.dataset.held = '';
                await gate.promise;
                return response;
            };";
        self.script(script).await;
    }

    /// Waits for a response to be held, and lets it through.
    pub async fn release_responses(&self) {
        self.find("[data-held]").await;
        self.script("delete document.documentElement.dataset.held; release(false)")
            .await;
    }

    /// Waits for a response to be held, and fails it as a broken connection would.
    pub async fn lose_responses(&self) {
        self.find("[data-held]").await;
        self.script("delete document.documentElement.dataset.held; release(true)")
            .await;
    }

    /// Sends a chat message, without waiting for the answer.
    pub async fn send(&self, text: &str) {
        let turns = self.texts(".turn").await.len();
        self.fill("#message", &format!("{text}\n")).await;
        self.sees_count(".turn", turns + 1).await;
    }

    /// Sends a chat message and waits for the run to end or pause.
    pub async fn say(&self, text: &str) {
        self.send(text).await;
        self.sees_count(".working", 0).await;
    }

    /// Writes the page in light, in dark and at phone width.
    pub async fn screenshot(&self, name: &str) {
        let Ok(folder) = std::env::var("BURSAR_TEST_SCREENSHOTS") else {
            return;
        };
        std::fs::create_dir_all(&folder).unwrap();
        for (look, width, scheme) in [
            ("phone", 390, "light"),
            ("dark", 1280, "dark"),
            ("light", 1280, "light"),
        ] {
            self.look(width, scheme).await;
            let picture = self.client.screenshot().await.unwrap();
            std::fs::write(format!("{folder}/{name}-{look}.png"), picture).unwrap();
        }
    }
}

/// `chromedriver` picks a port that is free for IPv6, and exits if it is taken for IPv4.
async fn start_driver() -> (Child, String) {
    const ATTEMPTS: usize = 5;
    let mut output = Vec::new();
    for _ in 0..ATTEMPTS {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .expect("chromedriver is installed");
        let mut lines = BufReader::new(driver.stdout.take().unwrap()).lines();
        while let Some(line) = lines.next_line().await.unwrap() {
            if let Some((_, port)) = line.split_once("started successfully on port ") {
                return (driver, port.trim_end_matches('.').to_owned());
            }
            output.push(line);
        }
        output.push(driver.wait().await.unwrap().to_string());
    }
    panic!("chromedriver did not start:\n{}", output.join("\n"));
}

async fn capabilities() -> Map<String, Value> {
    let mut arguments = vec![
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--disable-background-networking",
        "--disable-component-update",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
        "--lang=en-US",
    ];
    let user_id = Command::new("id").arg("-u").output().await.unwrap().stdout;
    let is_root = user_id == b"0\n";
    if is_root {
        arguments.push("--no-sandbox");
    }
    Map::from_iter([
        ("goog:chromeOptions".into(), json!({ "args": arguments })),
        ("goog:loggingPrefs".into(), json!({ "browser": "SEVERE" })),
    ])
}

impl Drop for Browser {
    /// Ends the driver's process group, which holds the browser.
    fn drop(&mut self) {
        if let Some(id) = self.driver.id() {
            let _ = std::process::Command::new("sh")
                .args(["-c", &format!("kill -9 -{id}")])
                .status();
        }
    }
}
