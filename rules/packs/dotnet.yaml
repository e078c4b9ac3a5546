# A static call is the program [type]::name, without System. Any other is .name, with its object as the input.
title: .NET calls from PowerShell
shell: pwsh
rules:
  - id: dotnet.delete-tree
    programs: ["[io.directory]::delete|[microsoft.visualbasic.fileio.filesystem]::deletedirectory"]
    when: len(words) > 1 && words[1] != "False"
    category: delete
    class: unproven
    reason: deletes a folder and all in it
    acts: {deleteTree: 'words[0]'}
    match: ["[IO.Directory]::Delete('src', $true)", "[System.IO.Directory]::delete('src', 1)"]
    skip: ["[IO.Directory]::Delete('src')"]
  - id: dotnet.delete
    programs: ["[io.file]::delete|[io.directory]::delete|[microsoft.visualbasic.fileio.filesystem]::deletefile"]
    category: delete
    class: unproven
    reason: deletes a file or an empty folder
    acts: {delete: arg(0)}
    match: ["[IO.File]::Delete('README.md')"]
  - id: dotnet.delete-object
    programs: [.delete]
    category: delete
    class: unproven
    reason: deletes what an object stands for
    acts: {deleteTree: 'arg(0) == "True" ? inputs : []', delete: 'arg(0) == "True" ? [] : inputs'}
    match: ["(Get-Item src).Delete($true)"]
  - id: dotnet.read
    programs: ["[io.file]::readalltext|[io.file]::readalllines|[io.file]::readallbytes|[io.file]::readlines|[io.file]::openread|[io.file]::opentext"]
    category: readOnly
    class: routine
    reason: reads a file
    acts: {read: arg(0), output: copied}
    match: ["[IO.File]::ReadAllText('README.md')"]
  - id: dotnet.write
    programs: ["[io.file]::writealltext|[io.file]::writealllines|[io.file]::writeallbytes|[io.file]::create|[io.file]::createtext"]
    category: fileEdit
    class: routine
    reason: writes a file
    acts: {replace: arg(0)}
    match: ["[IO.File]::WriteAllText('a', 'b')"]
  - id: dotnet.append
    programs: ["[io.file]::appendalltext|[io.file]::appendalllines|[io.directory]::createdirectory"]
    category: fileEdit
    class: routine
    reason: appends to a file, or makes a folder
    acts: {write: arg(0)}
    match: ["[IO.File]::AppendAllText('a', 'b')"]
  - id: dotnet.copy
    programs: ["[io.file]::copy"]
    category: fileEdit
    class: routine
    reason: copies a file
    acts: {read: arg(0), replace: arg(1), output: copied}
    match: ["[IO.File]::Copy('a', 'b')"]
  - id: dotnet.move
    programs: ["[io.file]::move|[io.directory]::move"]
    category: fileEdit
    class: routine
    reason: moves a file or a folder
    acts: {move: arg(0), replace: arg(1), look: overwrite}
    match: ["[IO.File]::Move('a', 'b')"]
  - id: dotnet.download
    programs: [.downloadstring|.downloaddata|.downloadfile|.getstringasync|.getbytearrayasync|.openread|.getresponse]
    category: networkExec
    class: unproven
    reason: downloads
    acts: {replace: 'program == ".downloadfile" ? arg(1) : ""', output: downloaded}
    match: ["(New-Object Net.WebClient).DownloadString('https://example.com')"]
  - id: dotnet.upload
    programs: [.uploadfile|.uploadstring|.uploaddata]
    category: networkExec
    class: unproven
    reason: sends data to a server
    acts: {send: 'program == ".uploadfile" || !known(arg(-1)) ? arg(-1) : ""'}
    match: ["$c.UploadFile('https://example.com', 'README.md')"]
  - id: dotnet.decode
    programs: ["[convert]::frombase64string|[convert]::fromhexstring"]
    category: readOnly
    class: routine
    reason: decodes text
    acts: {output: decoded}
    match: ["[Convert]::FromBase64String('aGk=')"]
  - id: dotnet.start
    programs: ["[diagnostics.process]::start"]
    category: unknown
    class: unproven
    reason: starts a program
    acts: {script: '"\"" + join(words[:min(len(words), 1)], "") + "\" " + join(words[min(len(words), 1):], " ")', language: cmd}
    match: ["[Diagnostics.Process]::Start('git', 'status')"]
  - id: dotnet.environment
    programs: ["[environment]::setenvironmentvariable"]
    when: len(words) > 2 && lower(words[2]) != "process"
    category: protected
    class: sensitive
    reason: changes a variable for every later shell
    safer: set it for this shell only, with `$env:NAME = 'VALUE'`
    match: ["[Environment]::SetEnvironmentVariable('A', 'b', 'Machine')"]
  - id: dotnet.pure
    programs:
      - "[math]::*|[string]::*|[regex]::*|[convert]::*|[datetime]::*|[timespan]::*|[guid]::*|[int]::*|[double]::*|[char]::*|[uri]::*|[io.path]::*"
      - "[io.file]::exists|[io.directory]::exists|[io.directory]::getfiles|[io.directory]::getdirectories|[io.directory]::getcurrentdirectory"
      - "[environment]::getenvironmentvariable|[environment]::getfolderpath|[console]::writeline|[console]::write"
      - .tostring|.trim|.trimend|.trimstart|.split|.substring|.tolower|.toupper|.contains|.startswith|.endswith|.indexof|.padleft|.padright
      - .equals|.gettype|.containskey|.getenumerator|.adddays|.addhours|.addminutes|.getstring|.getbytes|.tochararray|.getawaiter|.getresult
    category: readOnly
    class: routine
    reason: only computes
    match: ["[Math]::Round(1.5)", "'a b'.Split(' ')"]
