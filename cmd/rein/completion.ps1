# Completion of rein for PowerShell. Where rein offers nothing, PowerShell completes file names.
Register-ArgumentCompleter -Native -CommandName rein, rein.exe -ScriptBlock {
    param($word, $command, $cursor)
    $before = @($command.CommandElements | Select-Object -Skip 1 |
        Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { $_.Extent.Text })
    $status = $global:LASTEXITCODE
    & $command.GetCommandName() complete ":$word" @before 2>$null | ForEach-Object {
        [System.Management.Automation.CompletionResult]::new($_, $_, 'ParameterValue', $_)
    }
    $global:LASTEXITCODE = $status
}
