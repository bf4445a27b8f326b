// Answers a file's path and texts with highlight.js's markup for each, or with null if it knows no such language.
importScripts("/assets/highlight.js");

/** The names and extensions that the library's own bundle doesn't know. It has the usual languages, by their aliases. */
const LANGUAGES = {
  bash: "bashrc zshrc env",
  clojure: "clj cljs cljc edn",
  cmake: "cmake cmakelists.txt",
  dart: "dart",
  dockerfile: "dockerfile containerfile",
  dos: "bat cmd",
  elixir: "ex exs",
  elm: "elm",
  erb: "erb",
  erlang: "erl hrl",
  fortran: "f90 f95",
  fsharp: "fs fsx",
  groovy: "groovy gradle jenkinsfile",
  handlebars: "hbs mustache",
  haskell: "hs",
  ini: "cfg editorconfig",
  json: "ipynb jsonl",
  julia: "jl",
  latex: "tex",
  nginx: "nginx.conf",
  nix: "nix",
  objectivec: "m",
  ocaml: "ml mli",
  powershell: "ps1 psm1",
  properties: "properties",
  protobuf: "proto",
  python: "pyi bzl",
  ruby: "gemfile rakefile rake",
  scala: "scala sbt",
  xml: "htm vue svelte csproj jte",
};

function languageOf(path, text) {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  const interpreter = /^#!\S*\/(?:env +)?([a-z]+)/.exec(text)?.[1].replace("node", "js");
  for (const word of [name, name.slice(name.lastIndexOf(".") + 1), interpreter]) {
    const listed = Object.keys(LANGUAGES).find((language) => LANGUAGES[language].split(" ").includes(word));
    if (listed && !hljs.getLanguage(listed)) importScripts(`/assets/language-${listed}.js`);
    if (listed || hljs.getLanguage(word)) return listed ?? word;
  }
  return null;
}

onmessage = ({ data: { path, texts } }) => {
  const language = languageOf(path, texts[1] || texts[0]);
  postMessage(language && texts.map((text) => hljs.highlight(text, { language, ignoreIllegals: true }).value));
};
