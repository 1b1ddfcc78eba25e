// The module's socket imports, over WebSockets, with the delay and loss that the net graph adds.

import { type BytesAt, decodeText } from "./layout";

/** What is added to the real network. */
export interface LinkConditions {
  /** To the round trip: half each way. */
  delayMs: number;
  /** Of inputs and snapshots, each way. */
  lossPercent: number;
}

const CONNECTING = 0;
const OPEN = 1;
const CLOSED_ABNORMALLY = 1006;
const UNRELIABLE_CHANNEL = 1;

/** Snapshots past this many waiting messages are dropped, as a full UDP buffer would drop them. */
const MAX_WAITING_FOR_SNAPSHOTS = 1024;
/** Past either of these the connection is given up. They leave room for the largest level. */
const MAX_WAITING_MESSAGES = 16384;
const MAX_WAITING_BYTES = 40 << 20;

/** Messages in order, each held until its time. */
class DelayQueue {
  private readonly messages: { bytes: Uint8Array<ArrayBuffer>; dueMs: number }[] = [];
  bytes = 0;

  get length(): number {
    return this.messages.length;
  }

  push(bytes: Uint8Array<ArrayBuffer>, delayMs: number): void {
    this.messages.push({ bytes, dueMs: performance.now() + delayMs });
    this.bytes += bytes.length;
  }

  /** The oldest message, if it is due by `nowMs`. */
  peek(nowMs = performance.now()): Uint8Array<ArrayBuffer> | null {
    const [first] = this.messages;
    return first && first.dueMs <= nowMs ? first.bytes : null;
  }

  pop(): void {
    this.bytes -= this.messages.shift()?.bytes.length ?? 0;
  }
}

class Socket {
  private readonly socket: WebSocket;
  private readonly incoming = new DelayQueue();
  private readonly outgoing = new DelayQueue();
  private opened = false;
  private closeCode: number | null = null;

  constructor(url: string, private readonly conditions: LinkConditions, onActivity: () => void) {
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    this.socket.addEventListener("open", () => {
      this.opened = true;
      onActivity();
    });
    this.socket.addEventListener("message", ({ data }) => {
      if (data instanceof ArrayBuffer) this.accept(new Uint8Array(data));
      // A hidden tab's timers are too slow to release delayed messages.
      this.flush();
      onActivity();
    });
    this.socket.addEventListener("close", ({ code }) => {
      this.closeCode ??= code;
      onActivity();
    });
  }

  get state(): number {
    if (this.closeCode !== null && this.incoming.length === 0) return this.closeCode;
    return this.opened ? OPEN : CONNECTING;
  }

  get buffered(): number {
    return this.socket.bufferedAmount + this.outgoing.bytes;
  }

  /** The next message's length, or -1. The message is taken only if it fits. */
  receive(buffer: Uint8Array): number {
    const message = this.incoming.peek();
    if (!message) return -1;
    if (message.length <= buffer.length) {
      buffer.set(message);
      this.incoming.pop();
    }
    return message.length;
  }

  send(message: Uint8Array<ArrayBuffer>): void {
    if (this.loses(message)) return;
    const delayMs = this.conditions.delayMs / 2;
    this.outgoing.push(message.slice(), delayMs);
    if (delayMs > 0) setTimeout(() => this.flush(), Math.ceil(delayMs));
    this.flush();
  }

  close(code: number): void {
    this.flush(Infinity);
    this.socket.close(code);
  }

  private loses(message: Uint8Array): boolean {
    return message[0] === UNRELIABLE_CHANNEL && Math.random() * 100 < this.conditions.lossPercent;
  }

  private accept(message: Uint8Array<ArrayBuffer>): void {
    const { length, bytes } = this.incoming;
    if (this.closeCode !== null || this.loses(message)) return;
    if (message[0] === UNRELIABLE_CHANNEL && length >= MAX_WAITING_FOR_SNAPSHOTS) return;
    if (length < MAX_WAITING_MESSAGES && bytes + message.length <= MAX_WAITING_BYTES) {
      this.incoming.push(message, this.conditions.delayMs / 2);
    } else {
      this.closeCode = CLOSED_ABNORMALLY;
      this.socket.close();
    }
  }

  private flush(nowMs = performance.now()): void {
    for (let message; (message = this.outgoing.peek(nowMs)); this.outgoing.pop()) {
      if (this.socket.readyState === WebSocket.OPEN) this.socket.send(message);
    }
  }
}

export class Sockets {
  readonly conditions: LinkConditions = { delayMs: 0, lossPercent: 0 };
  /** Called when a socket opens, closes or receives, and never from within the module. */
  onActivity: (() => void) | null = null;

  private readonly byHandle = new Map<number, Socket>();
  private nextHandle = 0;

  imports(bytesAt: BytesAt): WebAssembly.ModuleImports {
    const { byHandle } = this;
    return {
      socket_open: (url: number, length: number) => this.open(decodeText(bytesAt(url, length))),
      socket_state: (handle: number) => byHandle.get(handle)?.state ?? CLOSED_ABNORMALLY,
      socket_buffered: (handle: number) => byHandle.get(handle)?.buffered ?? 0,
      socket_receive: (handle: number, buffer: number, capacity: number) =>
        byHandle.get(handle)?.receive(bytesAt(buffer, capacity)) ?? -1,
      socket_send: (handle: number, bytes: number, length: number) =>
        byHandle.get(handle)?.send(bytesAt(bytes, length)),
      socket_close(handle: number, code: number) {
        byHandle.get(handle)?.close(code);
        byHandle.delete(handle);
      },
    };
  }

  private open(url: string): number {
    try {
      const socket = new Socket(url, this.conditions, () => this.onActivity?.());
      this.byHandle.set(this.nextHandle, socket);
      return this.nextHandle++;
    } catch {
      return -1;
    }
  }
}
