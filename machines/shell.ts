/** What a machine with a shell gives a command, and what it tells of the command afterwards. */

export interface FolderEntry {
  readonly name: string;
  readonly isFolder: boolean;
  readonly size: number;
  /** Why the guest may not have it. It is then left out of listings, and its name cannot be used. */
  readonly barred?: string;
}

/** One of the user's folders, which never changes during a run. A path has slashes, and the folder's own is empty. */
export interface Folder {
  list(path: string): readonly FolderEntry[];
  read(path: string): Uint8Array;
}

/** How a program is started. A guest's path is written as `SYS:data/level1`. */
export interface Invocation {
  /** By name. No folder lies inside another. */
  readonly volumes?: Readonly<Record<string, Folder>>;
  /** The guest's path of each name that stands for a folder inside a volume. */
  readonly assigns?: Readonly<Record<string, string>>;
  /** The guest's path of the folder that the program is in. The default is `SYS:`, and a new volume can be named. */
  readonly home?: string;
  /** As they would be typed. */
  readonly arguments?: string;
  readonly stack?: number;
  /** It is not asked for until the program reads. With none, the program reads the console. */
  readonly input?: () => Uint8Array;
  /** Set if what is printed need not appear on the screen, which is slow. */
  readonly withoutConsole?: boolean;
}

export interface Printed {
  readonly stream: "output" | "errors";
  /** A character for each byte. */
  readonly text: string;
}

/** What would make a volume's folder hold what the guest now sees in it. */
export type FileChange = {
  readonly volume: string;
  readonly path: string;
} /** A file that is new takes the place of a link of its name, where one that was only changed is written through it. */ & (
  | { readonly kind: "file"; readonly bytes: Uint8Array; readonly isNew: boolean }
  | { readonly kind: "folder" | "removed file" | "removed folder" }
);

/** What the user's folders hold at a path. A path that ends in a slash stands for the folder's listing. */
export type Found = Uint8Array | "folder" | "absent";

/** What can be learnt of the program on a machine, as that stands when it is asked. */
export interface RunningCommand {
  /** Each write of the program's, from the one with that index on. */
  printed(from: number): readonly Printed[];
  /** A file as the guest sees it. */
  file(path: string): Uint8Array | undefined;
  changes(): FileChange[];
  /** The paths in the user's folders on which the run has depended, also while looking ahead. */
  consulted(): string[];
  /** What the program had taken and not given back when it returned. */
  unreturned(): readonly string[];
  /** Whether a requester is waiting for an answer. */
  isAsking(): boolean;
}
