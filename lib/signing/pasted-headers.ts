const LINE = /^(?:[<>*-] )?\[?([\w-]+)\]?(?:\s*(?::|=>|=)|\s|$)(.*)$/;
const NAMED_LINE = /^[\w-]+:(\s|$)/;

// Each of these finds many headers on one line. Their repeats are bounded, which keeps a search linear.
const INLINE = [
  // JSON, and objects as Node, Python, Ruby and PHP print them.
  /(?<![\w-])(?<name>[\w-]{1,128})["']?\]?\s{0,8}(?::|=>)\s{0,16}(?:string\(\d{1,5}\) |\[\s{0,16})?(?<quote>["'])(?<value>.{0,2048}?)\k<quote>/g,
  // A number in JSON.
  /"(?<name>[\w-]{1,128})": ?(?<value>\d{1,15})\s{0,16}[,}]/g,
  // A curl command.
  /(?:-H|--header) \$?(?<quote>["'])(?<name>[\w-]{1,128}):(?<value>.{0,2048}?)\k<quote>/g,
  // Go's http.Header.
  /(?<![\w-])(?<name>[\w-]{1,128}):\[(?<value>[^\]"'\n]{1,2048})\]/g,
];

/** Finds headers, by lower-case name, in text copied from a log, a terminal, a debugger or a request inspector. */
export function parsePastedHeaders(text: string): Map<string, string> {
  const headers = new Map<string, string>();
  const add = (name: string, value: string) => {
    // CGI, PHP and Rack write Webhook-Id as HTTP_WEBHOOK_ID, and PHP's JSON escapes each slash.
    const key = (name.startsWith('HTTP_') ? name.slice(5).replaceAll('_', '-') : name).toLowerCase();
    if (value.trim() && !headers.has(key)) headers.set(key, value.trim().replaceAll('\\/', '/'));
  };

  for (const pattern of INLINE) for (const { groups } of text.matchAll(pattern)) add(groups!.name!, groups!.value!);

  const lines = text.split(/[\r\n]/).flatMap((line) => line.trim() || []);
  lines.forEach((line, index) => {
    const [, name, value] = LINE.exec(line) ?? [];
    // Browsers' developer tools put a value on the line below its name.
    const below = lines[index + 1] ?? '';
    if (name) add(name, value || (NAMED_LINE.test(below) ? '' : below));
  });
  return headers;
}
