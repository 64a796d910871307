/** The bundler includes the starter project's files as text. */
declare module "*.cell" {
  const text: string;
  export default text;
}

declare module "*.toml" {
  const text: string;
  export default text;
}

declare module "*.md" {
  const text: string;
  export default text;
}
