/** The system's functions that the launcher patches with SetFunction, so that the host hears of each call. */

export type Resource = "memory" | "library" | "device" | "server" | "handler";

export interface WatchedCall {
  readonly name: string;
  readonly library: "exec" | "graphics" | "intuition";
  readonly vector: number;
  /** What it takes, and the register that identifies that: `result` is D0 afterwards, and the others are as on entry. */
  readonly takes?: readonly [Resource, "result" | "a1"];
  readonly gives?: readonly [Resource, "a0" | "a1"];
  /** Set if D0 is a number of bytes, so that a block can be given back in parts. */
  readonly isSized?: boolean;
  /** The register that holds the name of what it opens. */
  readonly opens?: "a0" | "a1";
  /** Exec's count of how deeply it is nested, which is -1 when it is not. */
  readonly nests?: number;
  /** It shows a requester, and returns with the answer. */
  readonly asks?: boolean;
  /** Set if the ROM's own calls are heard of too. */
  readonly isAlwaysHeard?: boolean;
}

const exec = (name: string, vector: number, role: Partial<WatchedCall>): WatchedCall => ({
  name,
  library: "exec",
  vector,
  ...role,
});
const takes = { takes: ["memory", "result"] } as const;
const gives = { gives: ["memory", "a0"] } as const;

export const ALLOC_MEM = exec("AllocMem", -198, { ...takes, isSized: true });

export const WATCHED_CALLS: readonly WatchedCall[] = [
  ALLOC_MEM,
  exec("AllocAbs", -204, { ...takes, isSized: true }),
  // The system frees some of what a program has allocated, such as the memory in a task's list.
  exec("FreeMem", -210, { gives: ["memory", "a1"], isSized: true, isAlwaysHeard: true }),
  exec("AllocVec", -684, takes),
  exec("FreeVec", -690, { gives: ["memory", "a1"], isAlwaysHeard: true }),
  exec("AllocEntry", -222, takes),
  exec("FreeEntry", -228, gives),
  exec("CreatePool", -696, takes),
  exec("DeletePool", -702, gives),
  exec("CreateMsgPort", -666, takes),
  exec("DeleteMsgPort", -672, gives),
  exec("CreateIORequest", -654, takes),
  exec("DeleteIORequest", -660, gives),
  exec("OpenLibrary", -552, { takes: ["library", "result"], opens: "a1" }),
  exec("OldOpenLibrary", -408, { takes: ["library", "result"], opens: "a1" }),
  exec("CloseLibrary", -414, { gives: ["library", "a1"] }),
  exec("OpenDevice", -444, { takes: ["device", "a1"], opens: "a0" }),
  exec("CloseDevice", -450, { gives: ["device", "a1"] }),
  exec("AddIntServer", -168, { takes: ["server", "a1"] }),
  exec("RemIntServer", -174, { gives: ["server", "a1"] }),
  exec("SetIntVector", -162, { takes: ["handler", "a1"] }),
  exec("Disable", -120, { nests: 294 }),
  exec("Forbid", -132, { nests: 295 }),
  { name: "AllocRaster", library: "graphics", vector: -492, ...takes },
  { name: "FreeRaster", library: "graphics", vector: -498, ...gives },
  { name: "OpenScreen", library: "intuition", vector: -198, ...takes },
  { name: "OpenScreenTagList", library: "intuition", vector: -612, ...takes },
  { name: "CloseScreen", library: "intuition", vector: -66, ...gives },
  { name: "OpenWindow", library: "intuition", vector: -204, ...takes },
  { name: "OpenWindowTagList", library: "intuition", vector: -606, ...takes },
  { name: "CloseWindow", library: "intuition", vector: -72, ...gives },
  { name: "AutoRequest", library: "intuition", vector: -348, asks: true, isAlwaysHeard: true },
  { name: "EasyRequestArgs", library: "intuition", vector: -588, asks: true, isAlwaysHeard: true },
];

/** Whether the host also hears of its return. */
export const isHeardAfter = ({ takes, asks }: WatchedCall): boolean => takes !== undefined || asks === true;

/** What a patch keeps on the stack over such a call, above the host call's number. */
export const Kept = { d0: 4, d1: 8, a0: 12, a1: 16, caller: 20 } as const;
