declare module 'virtual:icons' {
  /** SVG paths on a 24 by 24 grid, by Iconify name. See build/icons.ts. */
  const paths: ReadonlyMap<string, string>;
  export default paths;
}
