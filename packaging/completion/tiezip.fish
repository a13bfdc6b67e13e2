# `tiezip complete` knows the commands and options.
function __tiezip_complete
    set -l words (commandline --tokenize --current-process --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~/' $HOME/ -- $words[1])
    set -l offers (printf '%s\n' $words[2..] "$typed" | $program complete 2>/dev/null)
    if test "$offers" = :files
        set -l option (string match --regex -- '^--[^=]*=' "$typed")
        for path in (__fish_complete_path (string replace --regex '^--[^=]*=' '' -- "$typed"))
            echo "$option$path"
        end
    else
        string join \n -- $offers
    end
end
complete --command tiezip --no-files --arguments '(__tiezip_complete)'
