export default {
  output: 'standalone',
  serverExternalPackages: process.env.PLACE === 'external' ? ['stridewise'] : [],
};
