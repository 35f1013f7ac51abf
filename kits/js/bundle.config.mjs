// Tells the bundler that the host provides imports named like `diorama:plugin/own-data@0.1.0`.
export default { external: /^(?!node:)[\w-]+:[\w-]+\// };
