// The entry of the hookwell-verify package, which scripts/build-verify.js packs for receivers.
export { expressHandler, fetchHandler, verifyRequest } from './adapters';
export type { ExpressRequest, ExpressResponse, HandlerOptions, RequestOptions } from './adapters';
export type { HeaderSource } from './read-headers';
export { handleOnce, memoryStore } from './replay-store';
export type { MemoryStoreOptions, ReplayStore } from './replay-store';
export { SIGNATURE_SCHEMES } from './schemes';
export type { CustomSignature, SignatureScheme } from './schemes';
export { WebhookVerificationError } from './verification-error';
export type { VerificationErrorCode } from './verification-error';
export { createVerifier, verify } from './verify';
export type { ReceivedRequest, VerifyOptions, Webhook } from './verify';
