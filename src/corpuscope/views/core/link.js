// Sending gestures to Python, and noticing when it does not answer.

const TICK_MS = 500;
// Silence is counted in ticks, so that a frozen page does not report Python as late.
const TICKS_UNTIL_LATE = 6;
// A connection often drops for a moment and comes back by itself.
const TICKS_UNTIL_LOST = 3;

const TROUBLES = {
  late:
    "Python has not answered, so your last action is not done or saved yet. If a " +
    "cell is running, wait or interrupt it. If not, reload the page.",
  missed:
    "An answer from Python was lost. The page now shows what Python holds: check " +
    "your last action, and repeat it if it is missing.",
  offline:
    "The connection to Python is lost, so nothing that you do here is saved. If " +
    "Jupyter or corpuscope has stopped, start it again and open the page afresh.",
  ended:
    "The Python kernel has ended, so nothing that you do here is saved. Run the " +
    "notebook again; in corpuscope demo, reload the page.",
};

/**
 * How many messages each kernel has sent. While one panel hears from it, no other
 * panel reports silence.
 * @type {WeakMap<object, number>}
 */
const heard = new WeakMap();

/**
 * @typedef {object} Gesture
 * @property {string} type
 * @property {object} values
 * @property {boolean} each Every one counts. Otherwise the latest of a type wins.
 * @property {boolean} quiet Nobody waits for it, as for a tooltip.
 * @property {string} token
 * @property {(answer: unknown) => void} resolve
 */

export class Link {
  /** @type {Gesture[]} The first has been sent, and the others wait for its answer. */
  queue = [];
  /** @type {keyof typeof TROUBLES | null} */
  trouble = null;
  /** A ping that was sent after a late gesture. */
  probe = "";
  silentTicks = 0;
  lostTicks = 0;
  lastHeard = 0;

  /**
   * @param {Model} channel
   * @param {() => void} changed Called when `busy`, `lost` or `notice` may have changed.
   * @param {AbortSignal} signal
   */
  constructor(channel, changed, signal) {
    this.channel = channel;
    this.changed = changed;
    this.kernel = channel.widget_manager.kernel;
    const receive = this.receive.bind(this);
    const timer = setInterval(() => this.tick(), TICK_MS);
    channel.on("msg:custom", receive);
    signal.addEventListener("abort", () => {
      channel.off("msg:custom", receive);
      clearInterval(timer);
    });
  }

  get busy() {
    return this.queue.some((gesture) => !gesture.quiet);
  }

  /**
   * Tell whether a gesture of some type still waits for its answer.
   * @param {string} type
   */
  awaits(type) {
    return this.queue.some((gesture) => gesture.type === type);
  }

  get lost() {
    return this.trouble === "offline" || this.trouble === "ended";
  }

  get notice() {
    return this.trouble ? TROUBLES[this.trouble] : "";
  }

  /** Return how the kernel was lost. Some front ends do not expose their kernel. */
  loss() {
    const { channel, kernel } = this;
    if (channel.comm_live === false) return "ended";
    // anywidget promises no kernel. VS Code has one, whose methods throw.
    try {
      if (kernel?.isDisposed || kernel?.status === "dead") return "ended";
      if (!kernel?.connectionStatus) return null;
      if (!kernel.hasComm(channel.model_id)) return "ended";
      return kernel.connectionStatus === "connected" ? null : "offline";
    } catch {
      return null;
    }
  }

  /** Tell whether a gesture can be sent. One that cannot must not be kept for later. */
  check() {
    const loss = this.loss();
    if (loss) this.giveUp(loss);
    return !loss;
  }

  /**
   * Send a gesture, one at a time. The answer is undefined if none will come.
   * @param {string} type
   * @param {object} values
   * @returns {Promise<unknown>}
   */
  ask(type, values = {}, { each = false, quiet = false } = {}) {
    return new Promise((resolve) => {
      if (!this.check()) return resolve(undefined);
      const older = this.queue.findIndex((g, at) => at && !g.each && g.type === type);
      if (older > 0 && !each) this.queue.splice(older, 1)[0].resolve(undefined);
      if (!quiet && this.trouble === "missed") this.trouble = null;
      this.queue.push({ type, values, each, quiet, resolve, token: newToken() });
      if (this.queue.length === 1) this.sendFirst();
      this.changed();
    });
  }

  /**
   * Send a message at once, whatever is waiting.
   * @param {string} type
   * @param {object} values
   */
  tell(type, values = {}, token = newToken()) {
    this.channel.send({ type, values, token, quiet: true }, {});
  }

  sendFirst() {
    this.silentTicks = 0;
    this.probe = "";
    if (!this.queue.length) return;
    const { type, values, token, quiet } = this.queue[0];
    this.channel.send({ type, values, token, quiet }, {});
  }

  /**
   * @param {{token: string | null, answer?: unknown}} reply
   * @param {DataView[]} [buffers] Hold the answer, if that is bytes.
   */
  receive({ token, answer }, buffers) {
    const manager = this.channel.widget_manager;
    heard.set(manager, (heard.get(manager) ?? 0) + 1);
    if (token === this.queue[0]?.token) {
      this.queue.shift()?.resolve(buffers?.[0] ?? answer);
      if (this.trouble === "late") this.trouble = null;
      this.sendFirst();
      this.changed();
    } else if (token && token === this.probe) {
      // Python answers in order, so the gesture or its answer was lost.
      const awaited = this.busy;
      this.tell("resend");
      this.giveUp(awaited ? "missed" : null);
    }
  }

  /** @param {keyof typeof TROUBLES | null} trouble */
  giveUp(trouble) {
    for (const gesture of this.queue.splice(0)) gesture.resolve(undefined);
    this.probe = "";
    this.trouble = trouble;
    this.changed();
  }

  tick() {
    const loss = this.loss();
    this.lostTicks = loss ? this.lostTicks + 1 : 0;
    if (loss) {
      if (this.lostTicks >= TICKS_UNTIL_LOST && loss !== this.trouble)
        this.giveUp(loss);
    } else if (this.lost) {
      this.giveUp(null); // On connecting again, Jupyter fetches every widget's state.
    } else if (this.queue.length) {
      this.wait();
    }
  }

  wait() {
    const messages = heard.get(this.channel.widget_manager) ?? 0;
    this.silentTicks = messages === this.lastHeard ? this.silentTicks + 1 : 0;
    this.lastHeard = messages;
    const late = this.silentTicks >= TICKS_UNTIL_LATE;
    if (late && this.silentTicks % TICKS_UNTIL_LATE === 0) {
      this.probe ||= newToken();
      this.tell("ping", {}, this.probe);
    }
    if (this.trouble === "missed") return;
    this.trouble = late && this.busy ? "late" : null;
    this.changed();
  }
}

function newToken() {
  return String(Math.random());
}
