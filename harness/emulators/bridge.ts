/**
 * The judge is synchronous, and runs on a worker that may be stopped at any moment. Emulators belong to the main thread,
 * which can always end them. So the worker sends it each call, and sleeps until the answer has come.
 */

import { BroadcastChannel, isMainThread, receiveMessageOnPort, threadId } from "node:worker_threads";
import { InputError } from "../../machines/machine.ts";
import { EmulatorFailure, Unsupported } from "../../machines/remote.ts";

/** The other emulator, as a worker is told of it. */
export interface EmulatorChoice {
  readonly name: string;
  readonly machines?: readonly string[];
  readonly mostFrames?: number;
  /** Where the main thread listens. */
  readonly channel: string;
}

interface Envelope<Call> {
  readonly call: Call;
  readonly replyTo: string;
  readonly answered: Int32Array;
}

/** An error loses its class between threads. */
const ERRORS = { Unsupported, EmulatorFailure, InputError, Error };
type Answer = { readonly value: unknown } | { readonly error: keyof typeof ERRORS; readonly message: string };

function failed(error: unknown): Answer {
  const [kind = "Error"] = Object.entries(ERRORS).find(([, type]) => error instanceof type) ?? [];
  return { error: kind as keyof typeof ERRORS, message: error instanceof Error ? error.message : String(error) };
}

/** On the main thread. Gives the function that stops the listening. */
export function answerCalls<Call>(name: string, answer: (call: Call) => Promise<unknown>): () => void {
  const channels = new Map([[name, new BroadcastChannel(name)]]);
  channels.get(name)!.onmessage = async (event) => {
    const { call, replyTo, answered }: Envelope<Call> = event.data;
    const reply = await answer(call).then((value) => ({ value }), failed);
    if (!channels.has(name)) return;
    if (!channels.has(replyTo)) channels.set(replyTo, new BroadcastChannel(replyTo));
    channels.get(replyTo)!.postMessage(reply);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
  };
  return () => {
    for (const channel of channels.values()) channel.close();
    channels.clear();
  };
}

/** On a worker. The channel is open only while `work` runs, since an open one hears every other worker's calls too. */
export function withCalls<Call, Result>(name: string, work: (ask: (call: Call) => unknown) => Result): Result {
  if (isMainThread) throw new Error("a case on another emulator must run on a worker");
  const replies = new BroadcastChannel(`${name} ${threadId}`);
  const calls = new BroadcastChannel(name);
  const answered = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const take = (channel: BroadcastChannel): unknown => receiveMessageOnPort(channel as never)?.message;
  try {
    return work((call) => {
      Atomics.store(answered, 0, 0);
      calls.postMessage({ call, replyTo: replies.name, answered } satisfies Envelope<Call>);
      // A wake-up can be left over from the last call.
      while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
      while (take(calls));
      const reply = take(replies) as Answer;
      if ("error" in reply) throw new ERRORS[reply.error](reply.message);
      return reply.value;
    });
  } finally {
    calls.close();
    replies.close();
  }
}
