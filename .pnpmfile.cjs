/** What `pnpm pack` changes in a manifest, so that no package has to repeat it. */
const { license, engines } = require("./package.json");

/** Sources are not packed, so nothing may point at them, and nothing in a tarball is built. */
function beforePacking({ scripts, devDependencies, ...manifest }) {
  const packed = JSON.stringify(manifest, (key, value) => (key === "@soma/source" ? undefined : value));
  return { ...JSON.parse(packed), license, engines };
}

module.exports = { hooks: { beforePacking } };
