/** The path of the server's public URL, such as "/weir", or nothing. Links and routes leave it out. */
export const base = (typeof document === 'undefined' ? '' : document.querySelector<HTMLMetaElement>('meta[name=base]')?.content) ?? '';
