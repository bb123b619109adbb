const units = ['byte', 'kilobyte', 'megabyte', 'gigabyte'] as const;

function size(bytes: number): string {
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return (bytes / 1000 ** power).toLocaleString(undefined, { style: 'unit', unit: units[power], unitDisplay: power === 0 ? 'long' : 'short', maximumFractionDigits: 1 });
}

export const files = {
  size,
  unnamed: 'A file with no name',
  view: (name: string) => `View ${name}`,
  download: (name: string) => `Download ${name}`,
  downloadIt: 'Download',
  remove: (name: string) => `Remove ${name}`,
  onlyStart: (bytes: number) => `This is the first ${size(bytes)}. Download the file for the rest.`,
  notUtf8: 'Some of it is not UTF-8 text, and is shown as �.',
  noImage: 'The picture cannot be shown. It is damaged, or no longer kept.',
  uploading: 'Wait until the file has been uploaded.',
};
