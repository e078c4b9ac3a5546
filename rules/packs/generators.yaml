title: Project generators

rules:
  - id: generator.empty
    programs: [create-vite|create-vue|create-vuetify|create-tauri-app|create-rsbuild|create-docusaurus, vue create, npm|pnpm|yarn|bun create|init]
    also: true
    when: >-
      (program in ["npm", "pnpm", "yarn", "bun"]
      ? any(words, # matches `^--(overwrite(=remove|=true)?|override)$`) || arg(0) matches `^(vue|tauri-app)(@|$)` && "--force" in words
      : flag("--overwrite", "--override", "--force", "-f"))
      && "ignore" not in words && (len(args) == 0 || any(args, !known(#) || isDir(#)))
    category: delete
    class: loss
    reason: empties a folder to start a new project in it
    safer: generate into a new folder, and copy over what is needed
    match: [create-vite . --overwrite, npm create vite@latest . -- --overwrite, npx create-vue --force src]
    skip: [npm create vite@latest new-app -- --overwrite, create-vite ., npm init --force]
  - id: generator.overwrite
    programs: [cookiecutter|degit|tiged|giget, copier copy, rails|ng|laravel|hugo|jekyll|dotnet|symfony new, nuxi|nuxt|hexo init]
    also: true
    when: >-
      flag("--force", "--force-clean", "--overwrite", "--overwrite-if-exists", "-f") && !flag("--dry-run", "--pretend")
      && !(program == "dotnet" && !flag("--force"))
      && (program in ["cookiecutter", "dotnet"] || program in ["degit", "tiged", "giget"] && len(args) < 2 || any(args, !known(#) || isDir(#)))
    category: delete
    class: disruptive
    reason: writes a new project over the files of a folder
    safer: generate into a new folder, and copy over what is needed
    match: [cookiecutter -f gh:a/b, degit a/b --force, rails new . --force]
    skip: [cookiecutter gh:a/b, degit a/b new-app --force, rails new new-app --force]
