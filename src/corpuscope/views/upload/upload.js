// Sending files to Python in pieces, and fetching the corrected copy.

import { make, swallow } from "../core/dom.js";
import Toolbar from "../core/toolbar.js";

// As text it is a third longer, and still far below Jupyter's limit for a message.
const PIECE_BYTES = 1_500_000;
// Pixels. An uploader that is taller has its workbench.
const WITH_WORKBENCH = 400;
const KEY_NAME = "corpuscope-browser";
const KEY_COOKIE = new RegExp(`${KEY_NAME}=([\\d-]+)`);
const KEY_SECONDS = 34_560_000; // 400 days, the longest that browsers keep a cookie.
const KEY_WORDS = 4; // Of 32 bits each.

/** Return the secret by which Python knows this browser's uploads. */
function browserKey() {
  let key = crypto.getRandomValues(new Uint32Array(KEY_WORDS)).join("-");
  try {
    // Storage is for one port, and a server may get another. Cookies are for all.
    key =
      localStorage.getItem(KEY_NAME) ?? KEY_COOKIE.exec(document.cookie)?.[1] ?? key;
    localStorage.setItem(KEY_NAME, key);
    // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS
    document.cookie = `${KEY_NAME}=${key};max-age=${KEY_SECONDS};path=/;samesite=strict`;
  } catch {
    // Storage is forbidden, so the uploads belong to this page alone.
  }
  return key;
}

/**
 * @param {Blob} piece
 * @returns {Promise<string>}
 */
function base64Of(piece) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = reject;
    reader.readAsDataURL(piece);
  });
}

export default class Upload extends Toolbar {
  sending = false;
  key = browserKey();
  /** @type {unknown} What Python calls this browser, once it has said. */
  name = null;

  start() {
    const picker = make("input", { type: "file", multiple: true, hidden: true });
    this.el.append(picker);
    this.onButton("choose", () => picker.click());
    this.onButton("example", async () => {
      if (!this.link.awaits("example") && (await this.identify())) this.ask("example");
    });
    this.on(picker, "change", () => {
      this.send([...(picker.files ?? [])]);
      picker.value = ""; // Otherwise the same file could not be chosen twice.
    });
    this.onButton("download", () => {
      const name = this.models.channel.get("scene").copy;
      this.download(name, "download", { name });
    });
    const area = /** @type {HTMLElement} */ (this.root.closest(".cs-uploader"));
    this.takeDrops(area);
    this.revealWorkbench(area);
    this.resumeWhenSeen();
    super.start();
  }

  /** Browsers that share a kernel share its widgets, so hide another's upload. */
  update() {
    const { owner } = this.models.channel.get("scene");
    this.root.classList.toggle("cs-foreign", Boolean(owner) && owner !== this.name);
  }

  /** Say whose gestures follow, and tell whether Python heard. */
  async identify() {
    const name = await this.ask("identify", { key: this.key });
    this.name = name ?? this.name;
    this.update();
    return Boolean(name);
  }

  /** @param {HTMLElement} area */
  takeDrops(area) {
    this.on(area, "dragover", (event) => {
      if (event.dataTransfer?.types.includes("Files")) swallow(event);
    });
    this.on(area, "drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      swallow(event);
      this.send([...event.dataTransfer.files]);
    });
  }

  /**
   * A workbench that the user has asked for would open below the window's edge.
   * @param {HTMLElement} area
   */
  revealWorkbench(area) {
    let isAwaited = false;
    const asked = () => {
      isAwaited = area.offsetHeight < WITH_WORKBENCH;
    };
    for (const kind of /** @type {const} */ (["click", "change", "drop"])) {
      this.on(area, kind, asked, true);
    }
    const watcher = new ResizeObserver(() => {
      if (!isAwaited || area.offsetHeight < WITH_WORKBENCH) return;
      isAwaited = false;
      this.root.scrollIntoView({ block: "start" });
    });
    watcher.observe(area);
    this.signal.addEventListener("abort", () => watcher.disconnect());
  }

  /** An earlier upload is audited again, which must not hold up the widgets above. */
  resumeWhenSeen() {
    const watcher = new IntersectionObserver(async (changes) => {
      if (!changes.some((change) => change.isIntersecting)) return;
      watcher.disconnect();
      if (await this.identify()) this.ask("resume");
    });
    watcher.observe(this.root);
    this.signal.addEventListener("abort", () => watcher.disconnect());
  }

  /** @param {File[]} files */
  async send(files) {
    if (this.sending || !files.length) return;
    this.sending = true;
    try {
      const listed = files.map(({ name, size }) => [name, size]);
      if (!(await this.identify())) return;
      if (!(await this.ask("begin", { files: listed }))) return;
      for (const [number, file] of files.entries()) {
        if (!(await this.sendFile(number, file))) return;
      }
      await this.ask("end");
    } catch {
      await this.ask("unreadable");
    } finally {
      this.sending = false;
    }
  }

  /**
   * Tell whether Python took every piece.
   * @param {number} number
   * @param {File} file
   */
  async sendFile(number, file) {
    for (let at = 0; at < file.size; at += PIECE_BYTES) {
      const content = await base64Of(file.slice(at, at + PIECE_BYTES));
      if (!(await this.ask("piece", { number, content }))) return false;
    }
    return true;
  }
}
