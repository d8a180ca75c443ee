// @ts-check
// Text that is typed but not yet sent or saved. It is kept in this tab only, where it outlasts a
// reload or an expired session, but not signing out or another user signing in, in any tab.

const OWNER_KEY = "user";

/** A browser that blocks storage, or has no room left, must still let the user type. */
const storage = {
  /** @param {string} key */
  get(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key) ?? "null");
    } catch {
      return null;
    }
  },
  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    try {
      sessionStorage.setItem(key, JSON.stringify(value));
    } catch (error) {
      console.warn("A draft could not be kept.", error);
    }
  },
  clear() {
    try {
      sessionStorage.clear();
    } catch {
      // Nothing was kept.
    }
  },
};

/**
 * What is unfinished on the page at one address.
 * @template T
 */
export class Draft {
  #address;

  /**
   * @param {string} address
   * @param {T} blank its value if none was kept
   */
  constructor(address, blank) {
    this.#address = address;
    /** @type {T} */
    this.value = storage.get(address) ?? blank;
  }

  /** @param {T} value */
  keep(value) {
    this.value = value;
    storage.set(this.#address, value);
  }

  /**
   * Goes along, if this response leads to another page.
   * @param {HtmxContext} ctx
   */
  followRedirect({ hx }) {
    if (!hx?.redirect) return;
    storage.set(this.#address, null);
    this.#address = hx.redirect;
    this.keep(this.value);
  }
}

const user = document.querySelector("[data-user]")?.getAttribute("data-user");
/** Tells the other tabs who is signed in: a user's id, or `null` after signing out. */
const otherTabs = new BroadcastChannel("signed-in");

if (user) {
  if (user !== storage.get(OWNER_KEY)) storage.clear();
  storage.set(OWNER_KEY, user);
  otherTabs.postMessage(user);
}

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  const hasSignedOut = ctx.hx?.redirect === "/sign-in";
  if (!hasSignedOut) return;
  storage.clear();
  otherTabs.postMessage(null);
});

otherTabs.addEventListener("message", ({ data: signedIn }) => {
  // The sign-in page has no user, but may hold the drafts of a session that expired.
  const owner = user ?? storage.get(OWNER_KEY);
  if (signedIn === owner) return;
  storage.clear();
  // The page still shows the last user's text, and would keep the next one's as theirs.
  if (user) location.reload();
});
