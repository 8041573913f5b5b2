/** As much as curl reads before a body. */
const MAX_HEAD_BYTES = 300 * 1024;
/** The rest of a longer line is dropped, so that memory stays small. */
const MAX_LINE_LENGTH = 4096;

const STATUS_LINE = /^HTTP(?:\/\d(?:\.\d)?)?[ \t]+([1-9]\d\d)(?!\d)/i;
const USEFUL_HEADER = /^(content-length|transfer-encoding|content-encoding|retry-after|location)[ \t]*:(.*)/is;
const CHUNK_SIZE = /^[\da-f]+/i;

/**
 * Reads a response that undici refuses, and forgives what curl forgives. Where such a response ends is a guess,
 * so its connection must never carry another request.
 */
export class LenientReader {
  /** 0 until the status line of the final response has been read. */
  statusCode = 0;
  /** Only those that an outcome needs, and the first of each. */
  readonly headers: Record<string, string | undefined> = {};
  private expecting: 'status' | 'header' | 'chunk size' | 'data' | 'nothing' = 'status';
  private line = '';
  private lineBytes = 0;
  private dataLeft = 0;
  private chunked = false;

  constructor(private readonly onBody: (data: Buffer) => void) {}

  /** Whether there is nothing more to wait for. */
  get done() {
    return this.expecting === 'nothing';
  }

  read(bytes: Buffer) {
    while (bytes.length > 0 && !this.done) {
      bytes = bytes.subarray(this.expecting === 'data' ? this.readData(bytes) : this.readLine(bytes));
    }
  }

  private readData(bytes: Buffer) {
    const length = Math.min(bytes.length, this.dataLeft);
    this.onBody(bytes.subarray(0, length));
    if ((this.dataLeft -= length) === 0) this.expecting = this.chunked ? 'chunk size' : 'nothing';
    return length;
  }

  private readLine(bytes: Buffer) {
    const end = bytes.indexOf('\n') + 1;
    const length = end || bytes.length;
    this.line += bytes.toString('latin1', 0, Math.min(length, MAX_LINE_LENGTH - this.line.length));
    const line = this.line.trim();
    if ((this.lineBytes += length) > MAX_HEAD_BYTES || !this.couldBegin(line)) this.expecting = 'nothing';
    else if (end) {
      if (this.expecting === 'header') this.takeHeader(this.line);
      else if (line && this.expecting === 'status') this.takeStatus(line);
      else if (line) this.expectData(parseInt(line, 16));
      this.line = '';
    }
    return length;
  }

  /** What is not HTTP may never end its line, and must not be waited for. */
  private couldBegin(line: string) {
    if (this.expecting === 'status') return 'HTTP'.startsWith(line.slice(0, 4).toUpperCase());
    return this.expecting === 'header' || !line || CHUNK_SIZE.test(line);
  }

  private takeStatus(line: string) {
    const status = Number(STATUS_LINE.exec(line)?.[1]);
    // Any other 1xx is followed by a further response.
    if (status >= 200 || status === 101) this.statusCode = status;
    this.expecting = status ? 'header' : 'nothing';
  }

  private takeHeader(line: string) {
    if (/^\r*\n$/.test(line)) return this.endHead();
    const [, name, value] = USEFUL_HEADER.exec(line) ?? [];
    if (name && this.statusCode) this.headers[name.toLowerCase()] ??= value!.trim();
  }

  private endHead() {
    const { 'content-length': length, 'transfer-encoding': coding = '' } = this.headers;
    this.chunked = /chunked/i.test(coding);
    if (!this.statusCode) this.expecting = 'status';
    else if ([101, 204, 304].includes(this.statusCode)) this.expecting = 'nothing';
    else if (this.chunked) this.expecting = 'chunk size';
    else this.expectData(length === undefined ? Infinity : parseInt(length, 10));
  }

  private expectData(length: number) {
    this.dataLeft = length;
    this.expecting = length > 0 ? 'data' : 'nothing';
  }
}
