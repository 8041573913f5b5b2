// Stands in for a dependency that is never called: see next.config.js.
export {};
