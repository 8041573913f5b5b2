import { docLines, lines, quote, snakeCase, terms, type Recipe } from './recipe';

const literal = (text: string) => quote(text, '#');

// Strings of different encodings cannot be joined once both hold non-ASCII characters, hence the bytes.
function bytes(template: string): string {
  const parts = terms(template, literal, snakeCase);
  return parts.length > 1 ? `[${parts.join(', ')}].map(&:b).join` : parts[0]!;
}

const ENCODE = {
  hex: 'mac.unpack1("H*")',
  base64: '[mac].pack("m0")',
  base64url: '[mac].pack("m0").tr("+/", "-_").delete("=")',
};

const hmacCheck = ({ key, algorithm, encoding, expected }: Recipe) => [
  key === 'base64' && '    key = secret.delete_prefix("whsec_").unpack1("m")',
  `    mac = OpenSSL::HMAC.digest("${algorithm.toUpperCase()}", ${key === 'base64' ? 'key' : 'secret'}, signed)`,
  `    signature = ${ENCODE[encoding]}`,
  `    expected = ${terms(expected, literal, snakeCase).join(' + ')}`,
  '    return payload if received.any? { |item| OpenSSL.secure_compare(item, expected) }',
];

const ED25519_CHECK = [
  '    # OpenSSL reads a public key in DER, whose first bytes are the same for every Ed25519 key.',
  '    key = OpenSSL::PKey.read(["302a300506032b6570032100"].pack("H*") + secret.delete_prefix("whpk_").unpack1("m"))',
  '    signatures = received.grep(/\\Av1a,/) { |item| item[4..].unpack1("m") }',
  '    return payload if signatures.any? { |signature| signature.bytesize == 64 && key.verify(nil, signature, signed) }',
];

export function rubySample(recipe: Recipe): string {
  const { form, header, separator, timePrefix, needsUrl } = recipe;
  const value = `headers[${literal(header)}].to_s`;
  return lines(
    'require "openssl"',
    form && 'require "uri"',
    '',
    docLines(recipe, 'raises ArgumentError').map((line) => `# ${line}`),
    "# The headers are Rails's, or a hash with lower-case names.",
    `# Rails: verify_webhook(request.raw_post, request.headers, [ENV["WEBHOOK_SECRET"]]${needsUrl ? ', request.original_url' : ''})`,
    `def verify_webhook(body, headers, secrets${needsUrl ? ', url' : ''})`,
    `  payload = ${form ? 'URI.decode_www_form(body).to_h.fetch("payload", "")' : 'body.dup.force_encoding("UTF-8")'}`,
    `  received = ${separator ? `${value}.split(${literal(separator)})` : `[${value}]`}`,
    recipe.reads.map(({ variable, header }) => `  ${snakeCase(variable)} = headers[${literal(header)}].to_s`),
    timePrefix &&
      `  timestamp = received.find { |item| item.start_with?("${timePrefix}") }.to_s.delete_prefix("${timePrefix}")`,
    recipe.checksTime &&
      '  raise ArgumentError, "Webhook timestamp is missing or stale" if (Time.now.to_i - timestamp.to_i).abs > 300',
    recipe.checksBodyHash && [
      '  body_hash = OpenSSL::Digest.hexdigest("SHA256", body)',
      '  raise ArgumentError, "Webhook body does not match its hash" unless url.end_with?("bodySHA256=" + body_hash)',
    ],
    '',
    `  signed = ${bytes(recipe.signed)}`,
    '  secrets.compact.reject(&:empty?).each do |secret|',
    recipe.key === 'ed25519' ? ED25519_CHECK : hmacCheck(recipe),
    '  end',
    '  raise ArgumentError, "Invalid webhook signature"',
    'end',
  );
}
