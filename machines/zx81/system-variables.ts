/** The addresses in the manual's chapter 28. */

export const SystemVariable = {
  ERR_NR: 16384,
  FLAGS: 16385,
  ERR_SP: 16386,
  RAMTOP: 16388,
  PPC: 16391,
  /** The first byte that SAVE saves. */
  VERSN: 16393,
  D_FILE: 16396,
  DF_CC: 16398,
  VARS: 16400,
  E_LINE: 16404,
  CH_ADD: 16406,
  STKBOT: 16410,
  STKEND: 16412,
  MEM: 16415,
  DF_SZ: 16418,
  LAST_K: 16421,
  DEBOUNCE: 16423,
  MARGIN: 16424,
  NXTLIN: 16425,
  FLAGX: 16429,
  FRAMES: 16436,
  PR_CC: 16440,
  S_POSN: 16441,
  CDFLAG: 16443,
  PRBUFF: 16444,
  MEMBOT: 16477,
} as const;

export const PROGRAM_START = 16509;
