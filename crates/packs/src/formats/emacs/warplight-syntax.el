
;;; Commentary:

;; Colours a buffer from a language that a generated file describes.  Words
;; are looked up in a hash table, as no regular expression can hold them all.

;;; Code:

(require 'cl-lib)

(defgroup warplight nil
  "Colours for CUDA, HIP, OpenCL, PTX, OpenSHMEM and NVSHMEM."
  :group 'languages)

(defcustom warplight-group-faces nil
  "Faces for single groups of words, such as (\"clErr\" . error)."
  :type '(alist :key-type string :value-type face))

(defface warplight-keyword '((t :inherit font-lock-keyword-face)) "Keywords.")
(defface warplight-type '((t :inherit font-lock-type-face)) "Types.")
(defface warplight-qualifier '((t :inherit font-lock-keyword-face)) "Qualifiers.")
(defface warplight-function '((t :inherit font-lock-builtin-face)) "An API's functions.")
(defface warplight-constant '((t :inherit font-lock-constant-face)) "Constants.")
(defface warplight-namespace '((t :inherit font-lock-constant-face)) "Namespaces.")
(defface warplight-builtin '((t :inherit font-lock-builtin-face :weight bold)) "Built-in variables.")
(defface warplight-launch '((t :inherit font-lock-keyword-face :weight bold)) "A launch's chevrons.")
(defface warplight-instruction '((t :inherit font-lock-keyword-face)) "Instructions.")
(defface warplight-modifier '((t :inherit font-lock-builtin-face)) "An instruction's modifiers.")
(defface warplight-directive '((t :inherit font-lock-preprocessor-face)) "Directives.")
(defface warplight-register '((t :inherit font-lock-variable-name-face)) "Registers.")
(defface warplight-label '((t :inherit font-lock-function-name-face)) "Labels.")
(defface warplight-swizzle '((t :inherit font-lock-variable-name-face)) "Vector components.")
(defface warplight-deprecated '((t :underline t)) "Added to deprecated and removed names.")

;;;; Languages

(cl-defstruct (warplight-language (:constructor warplight--language) (:copier nil))
  (exact (make-hash-table :test #'equal))
  (caseless (make-hash-table :test #'equal))
  (longest-marked 0))

(cl-defstruct (warplight--group (:constructor warplight--group) (:copier nil))
  name face deprecated usage)

(defun warplight-syntax-language (groups)
  "Return the language of GROUPS, of which the first that fits a word has it.
Each is (NAME FACE DEPRECATED IGNORE-CASE USAGE . WORDS), where WORDS are
strings of words with spaces between them."
  (let ((language (warplight--language)))
    (pcase-dolist (`(,name ,face ,deprecated ,ignore-case ,usage . ,lines) (reverse groups))
      (let ((group (warplight--group :name name :face face :deprecated deprecated :usage usage))
            (table (if ignore-case
                       (warplight-language-caseless language)
                     (warplight-language-exact language))))
        (dolist (line lines)
          (let ((marked (string-match-p "[^[:alnum:]_ ]" line)))
            (dolist (word (split-string (if ignore-case (downcase line) line) " "))
              (push group (gethash word table))
              (when marked
                (cl-callf max (warplight-language-longest-marked language) (length word))))))))
    language))

(defun warplight--groups (language start end)
  "Return the groups of LANGUAGE that have the word from START to END."
  (let ((word (buffer-substring-no-properties start end))
        (caseless (warplight-language-caseless language)))
    (append (gethash word (warplight-language-exact language))
            (and (> (hash-table-count caseless) 0) (gethash (downcase word) caseless)))))

;;;; Where a word counts

(defun warplight--after-p (regexp position)
  "Return whether REGEXP ends at POSITION, and begins shortly before on its line."
  (save-excursion
    (goto-char position)
    (looking-back regexp (max (line-beginning-position) (- position 200)))))

(defun warplight--fits-p (usage start end)
  "Return whether the word from START to END stands where USAGE says it counts."
  (pcase usage
    ('anywhere t)
    ('ordinary (not (and (memq (char-before start) '(?. ?> ?:))
                         (warplight--after-p "\\.\\|->\\|[[:alnum:]_>]::" start))))
    ('called (and (save-excursion (goto-char end) (looking-at-p "[ \t\n]*(\\|<"))
                  (warplight--fits-p 'ordinary start end)))
    ('attribute (warplight--after-p "__attribute\\(__\\)?[ \t]*(([^;{}]*" start))
    ('opcode (and (not (eq (char-after end) ?:))
                  (warplight--after-p
                   "\\(^\\|[;{}:\"]\\|\\\\[nt]\\|@!?%*[[:alnum:]_$]+[ \t]\\)[ \t]*" start)))
    ('suffix (warplight--after-p "[[:alnum:]_]" start))
    (`(qualified . ,namespaces)
     (and (eq (char-before start) ?:)
          (warplight--after-p (concat "\\_<" (regexp-opt namespaces) "::") start)))))

(defun warplight--group-at (language start end)
  "Return the group of LANGUAGE for the word from START to END, if it counts there."
  (let ((groups (warplight--groups language start end)))
    (or (cl-find-if (lambda (group) (warplight--fits-p (warplight--group-usage group) start end))
                    groups)
        ;; A modifier that has no other meaning is one in a declaration too.
        (cl-find 'suffix groups :key #'warplight--group-usage))))

(defun warplight--ends (language start)
  "Return where a word of LANGUAGE that begins at START could end, furthest first."
  (let ((furthest (+ start (warplight-language-longest-marked language)))
        ends)
    (goto-char start)
    (while (and (or (null ends) (< (point) furthest))
                (looking-at "[[:alnum:]_]+\\|[^ \t\n]"))
      (push (goto-char (match-end 0)) ends))
    ends))

(defun warplight--in-code-p (position)
  "Return whether POSITION is in no comment or string."
  (not (nth 8 (save-excursion (syntax-ppss (1+ position))))))

(defun warplight--in-asm-p (position)
  "Return whether POSITION is in a string that is directly in an `asm' statement."
  (let ((state (save-excursion (syntax-ppss position))))
    (and (nth 3 state)
         (nth 1 state)
         (warplight--after-p "\\_<\\(__\\)?asm\\(__\\)?\\_>[[:alnum:]_ \t]*" (nth 1 state)))))

;;;; Colouring

(defun warplight--paint (group start end)
  "Give the text from START to END the face of GROUP."
  (let ((face (or (cdr (assoc (warplight--group-name group) warplight-group-faces))
                  (warplight--group-face group))))
    (put-text-property start end 'face
                       (if (warplight--group-deprecated group)
                           (list 'warplight-deprecated face)
                         face))))

(defun warplight--colour-words (language limit counts-p)
  "Colour the words of LANGUAGE from point to LIMIT at which COUNTS-P holds."
  (let ((token (if (zerop (warplight-language-longest-marked language))
                   "[[:alnum:]_$]+"
                 "\\\\[nt]\\|[[:alnum:]_$]+\\|[^ \t\n]"))
        (case-fold-search nil))
    (while (and (< (point) limit) (re-search-forward token limit t))
      (let ((start (match-beginning 0))
            (next (match-end 0)))
        (cl-dolist (end (warplight--ends language start))
          (let ((group (warplight--group-at language start end)))
            (when (and group (>= end next) (funcall counts-p start))
              (warplight--paint group start end)
              (setq next end)
              (cl-return))))
        (goto-char next)))))

(defun warplight--colour-pattern (regexp face limit counts-p)
  "Give FACE to the groups of REGEXP from point to LIMIT at which COUNTS-P holds."
  (save-excursion
    (let ((case-fold-search nil))
      (while (re-search-forward regexp limit t)
        (cl-loop for (start end) on (cddr (match-data t)) by #'cddr
                 while end
                 if (save-match-data (funcall counts-p start))
                 do (put-text-property start end 'face face)
                 ;; A match that began in a comment must not hide one in the code after it.
                 else return (goto-char end))))))

(defconst warplight--patterns
  '((launches "\\(<< ?<\\)[^;]*\\(>> ?>\\)[ \t\n]*(" warplight-launch)
    (swizzles "[])[:alnum:]_]\\.\\([xyzw]\\{1,4\\}\\|[rgba]\\{1,4\\}\\|[sS]\\(?:[a-fA-F]*[0-9][[:xdigit:]]*\\|[A-F]+\\|[a-f]\\)\\|lo\\|hi\\|even\\|odd\\)\\_>"
              warplight-swizzle)
    (ptx "\\(%[[:alnum:]_$]+\\|@!?%*[[:alnum:]_$]+\\)" warplight-register)
    (ptx "^[ \t]*\\([[:alpha:]_$][[:alnum:]_$]*\\)[ \t]*:" warplight-label)
    (preprocessor "^[ \t]*\\(#[ \t]*[[:alpha:]_]+\\)" warplight-directive))
  "For each feature of a language, a pattern and the face of its groups.")

(defun warplight--colour (language features limit counts-p)
  "Colour LANGUAGE, with its FEATURES, from point to LIMIT where COUNTS-P holds."
  (pcase-dolist (`(,feature ,regexp ,face) warplight--patterns)
    (when (memq feature features)
      (warplight--colour-pattern regexp face limit counts-p)))
  (save-excursion (warplight--colour-words language limit counts-p)))

(defvar-local warplight--layers nil
  "What is coloured in this buffer, each as (LANGUAGE FEATURES COUNTS-P).")

(defun warplight--fontify (limit)
  "Colour the text from point to LIMIT, and leave font-lock nothing to do."
  (pcase-dolist (`(,language ,features ,counts-p) warplight--layers)
    (warplight--colour language features limit counts-p))
  nil)

(defun warplight-syntax-enable (language &optional features inline-ptx)
  "Colour this buffer as LANGUAGE with FEATURES, over what its mode does.
INLINE-PTX is the language of the strings in `asm' statements."
  (when inline-ptx
    (push (list inline-ptx '(ptx) #'warplight--in-asm-p) warplight--layers))
  ;; A mode's own language is enabled before its hooks run, and so paints last.
  (unless (assq language warplight--layers)
    (push (list language features #'warplight--in-code-p) warplight--layers))
  (font-lock-add-keywords nil '((warplight--fontify)) 'append))

;;;; Comments and strings

(defvar-local warplight--regions nil
  "This buffer's comments and strings, each as (KIND OPEN CLOSE ESCAPE).")

(defun warplight--region-end (kind close escape)
  "Move past the region of KIND that point is in, by its CLOSE and ESCAPE."
  (let ((limit (if (and close (eq kind 'comment)) (point-max) (line-end-position)))
        (mark (and close (regexp-opt (delq nil (list close escape)))))
        closed)
    (while (and mark (not closed) (re-search-forward mark limit t))
      (cond ((not (equal (match-string 0) escape)) (setq closed t))
            ((not (equal escape close)) (goto-char (min limit (1+ (point)))))
            ((looking-at mark) (goto-char (match-end 0)))
            (t (setq closed t))))
    (unless closed (goto-char (min (point-max) (1+ limit))))))

(defun warplight--propertize (start end)
  "Put fences around the comments and strings from START to END."
  (goto-char (or (nth 8 (syntax-ppss start)) start))
  (let ((case-fold-search nil)
        (opener (mapconcat (lambda (region)
                             (let ((open (nth 1 region)))
                               (concat (and (string-match-p "\\`[[:alnum:]]" open) "\\_<")
                                       (regexp-quote open)
                                       (and (string-match-p "[[:alnum:]]\\'" open) "\\_>"))))
                           warplight--regions "\\|")))
    (while (and (< (point) end) (re-search-forward opener end t))
      (pcase-let* ((first (match-beginning 0))
                   (`(,kind ,_ ,close ,escape)
                    (cl-find (match-string 0) warplight--regions :key #'cadr :test #'equal))
                   (fence (string-to-syntax (if (eq kind 'comment) "!" "|"))))
        (warplight--region-end kind close escape)
        (remove-text-properties first (point) '(syntax-table nil))
        (put-text-property first (1+ first) 'syntax-table fence)
        (put-text-property (1- (point)) (point) 'syntax-table fence)))))

(defun warplight-syntax-regions (regions)
  "Make REGIONS the only comments and strings of this buffer."
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?\" "." table)
    (modify-syntax-entry ?\\ "." table)
    (set-syntax-table table))
  (setq warplight--regions regions)
  (setq-local font-lock-defaults '(nil))
  (when regions
    (setq-local syntax-propertize-function #'warplight--propertize))
  (pcase (car (last (cl-remove 'string regions :key #'car)))
    (`(comment ,open ,close ,_)
     (setq-local comment-start (concat open " "))
     (setq-local comment-end (if close (concat " " close) ""))
     (setq-local comment-start-skip (concat (regexp-quote open) "[ \t]*")))))

(provide 'warplight-syntax)
;;; warplight-syntax.el ends here
