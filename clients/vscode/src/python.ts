// Finds the Pythons that the server's libraries may have wheels for.

export type Command = [program: string, ...args: string[]];

// Newest first.
const MINORS = [14, 13, 12, 11];
export const VERSIONS = `Python 3.${MINORS.at(-1)} to 3.${MINORS[0]}`;

const CANDIDATES: Command[] = [
  ["python3"],
  ["python"],
  ...MINORS.map((minor): Command =>
    process.platform === "win32" ? ["py", `-3.${minor}`] : [`python3.${minor}`],
  ),
];
// It fails where venv cannot install pip, as on Debian without python3-venv.
const DESCRIBE =
  "import ensurepip, sys, sysconfig; print(sys.implementation.name, sys.maxsize.bit_length() + 1, " +
  "'%d.%d' % sys.version_info[:2] + getattr(sys, 'abiflags', ''), sysconfig.get_platform())";

/** One of each version and platform. A chosen one may be newer than any that is known to work. */
export async function findPythons(
  chosen: string | undefined,
  output: (...command: Command) => Promise<string>,
): Promise<Command[]> {
  const found = new Map<string, Command>();
  for (const command of chosen ? [[chosen] as Command] : CANDIDATES) {
    const description = await output(...command, "-c", DESCRIBE).catch(() => "");
    const minor = Number(/^cpython 64 3\.(\d+) /.exec(description)?.[1]);
    const fits = chosen ? minor >= Math.min(...MINORS) : MINORS.includes(minor);
    if (fits && !found.has(description)) found.set(description, command);
  }
  return [...found.values()];
}
