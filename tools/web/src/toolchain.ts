// Typed calls to the worker, which answers them in order.

import type { Calls, Refusal } from "./protocol";

interface Waiter {
  resolve(reply: string): void;
  reject(error: Error): void;
}

export class Toolchain {
  private worker?: Worker;
  private waiters: Waiter[] = [];

  async call<Name extends keyof Calls>(name: Name, request: Calls[Name][0]): Promise<Calls[Name][1]> {
    const worker = (this.worker ??= this.start());
    const reply = await new Promise<string>((resolve, reject) => {
      this.waiters.push({ resolve, reject });
      worker.postMessage(JSON.stringify({ call: name, ...request }));
    });
    const answer = JSON.parse(reply) as Calls[Name][1] | Refusal;
    if ("refusal" in answer) throw new Error(answer.refusal);
    return answer;
  }

  /** Gives up the calls that are under way, which are then never answered. */
  cancel(): void {
    if (this.waiters.splice(0).length > 0) this.fail("");
  }

  private start(): Worker {
    const worker = new Worker("worker.js", { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<{ reply: string } | { failure: string }>) => {
      if ("reply" in data) this.waiters.shift()?.resolve(data.reply);
      else this.fail(data.failure);
    };
    worker.onerror = () => this.fail("its worker did not load");
    return worker;
  }

  /** The next call starts a new worker. */
  private fail(cause: string): void {
    this.worker?.terminate();
    this.worker = undefined;
    for (const waiter of this.waiters.splice(0)) waiter.reject(new Error(`The toolchain stopped: ${cause}`));
  }
}
